// Building blocks of the page. Strings only ever become text nodes, never markup.

import { isRefusal } from "./api.js";
import { sentence } from "./words.js";

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {(event: any) => unknown} Listener
 * @typedef {Record<string, string | number | boolean | undefined | Listener>} Attributes
 */

/**
 * @typedef {object} Visit One stay in a view.
 * @property {HTMLElement} root Where to draw.
 * @property {string} id
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Ends with the stay.
 * @property {(handler: (query: URLSearchParams) => Promise<unknown>) => void} follow
 *   Has the stay go on when the browser moves to another address of the same view. If the handler
 *   fails, the address is opened afresh.
 */

/**
 * An element. An attribute that is a function listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value === true) made.setAttribute(name, "");
    else if (value !== false && value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/** Replaces an element's children. @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** @param {string} name @param {...Child} children */
export const box = (name, ...children) => element("div", { class: name }, ...children);

/** @param {string} title @param {...Child} children */
export const card = (title, ...children) =>
  element("section", { class: "card" }, element("h2", {}, title), ...children);

/** @param {...Child} children */
export const note = (...children) => element("p", { class: "note" }, ...children);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) =>
  element("label", { class: "field" }, element("span", {}, label), control);

/** @param {Record<string, string>} labels @param {() => unknown} [change] */
export function select(labels, change) {
  const options = Object.entries(labels).map(([value, text]) => element("option", { value }, text));
  return element("select", { change }, ...options);
}

/**
 * A button that `enable` can switch off.
 * @param {string} label @param {() => unknown} action @param {Attributes} attributes
 */
export function button(label, action, attributes = {}) {
  const click = () => made.ariaDisabled !== "true" && action();
  /** @type {HTMLButtonElement} */
  const made = element("button", { type: "button", click, ...attributes }, label);
  return made;
}

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is.
 * @param {HTMLElement} control @param {boolean} enabled
 */
export function enable(control, enabled) {
  control.ariaDisabled = String(!enabled);
}

/** @param {() => unknown} action @param {...Child} children */
export function form(action, ...children) {
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    action();
  };
  return element("form", { submit }, ...children);
}

/**
 * A row of choices of which one holds.
 * @param {string} legend @param {Record<string, string>} labels @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function choices(legend, labels, chosen, choose) {
  const options = Object.entries(labels).map(([value, label]) => {
    const radio = { type: "radio", name: legend, checked: value === chosen };
    const input = element("input", { ...radio, change: () => choose(value) });
    return element("label", {}, input, element("span", {}, label));
  });
  return element("fieldset", {}, element("legend", {}, legend), box("choices", ...options));
}

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const head = headings.map((heading) => element("th", { scope: "col" }, heading));
  const body = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
  return box(
    "scrolls",
    element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...head)),
      element("tbody", {}, ...body),
    ),
  );
}

/** A large figure with its caption. @param {string} figure @param {string} caption */
export const tile = (figure, caption) =>
  box("tile", element("strong", {}, figure), " ", element("span", {}, caption));

/** Has the browser save a text as a file. @param {string} name @param {string} type @param {string} text */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  // By then the browser has read the file.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Has a screen reader say something. @param {string} text */
export function announce(text) {
  document.getElementById("announcer")?.replaceChildren(element("p", {}, text));
}

/** A place that shows why something failed, or a notice of what was done instead. */
export class Message {
  /** @param {"problem" | "notice"} kind */
  constructor(kind = "problem") {
    const role = kind === "problem" ? "alert" : "status";
    this.element = element("p", { class: `message ${kind}`, role });
  }

  /** With nothing to say, it is cleared. @param {...Child} parts A text, then remedies. */
  say(...parts) {
    fill(this.element, ...parts.map((part) => (typeof part === "string" ? sentence(part) : part)));
  }

  /**
   * Does some work and shows its failure, if any. Work that was called off has not failed.
   * @param {() => Promise<unknown>} work
   * @param {() => unknown} [retry] Offered unless the request itself is at fault.
   */
  async guard(work, retry) {
    this.say();
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      if (error.name === "AbortError") return;
      const mayPass = !isRefusal(error, 400) && !isRefusal(error, 404);
      this.say(error.message, retry && mayPass && button("Try again", retry));
    }
  }
}

/**
 * A source of signals that each call off the one before, so that only the latest answer shows.
 * @param {AbortSignal} parent
 */
export function latestOnly(parent) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return AbortSignal.any([parent, current.signal]);
  };
}
