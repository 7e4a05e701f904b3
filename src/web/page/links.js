// Games and positions as addresses, so that any view can be reloaded, bookmarked or sent.

/** @import {Kind, Setup} from "./api.js" */

/**
 * @param {string} view @param {Setup} setup
 * @param {Record<string, string | number | undefined>} [more] The view's own keys.
 */
export function linkTo(view, { board, k, rules, rows_from, position, turn, after }, more) {
  const game = { board, k, rules: rules?.join(","), rows_from };
  const keys = { ...game, position, turn, after: after?.join(" "), ...more };
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(keys)) {
    if (value !== undefined && value !== "") query.set(key, String(value));
  }
  // These are legal in a fragment as they are, and far easier to read.
  return `#/${view}?${String(query).replace(/%2F|%3A|%2C/g, decodeURIComponent)}`;
}

/** The server checks what this reads. @param {URLSearchParams} query @returns {Setup} */
export function readSetup(query) {
  const list = (/** @type {string} */ key) =>
    (query.get(key) ?? "").split(/[\s,]+/).filter(Boolean);
  return {
    game: query.get("game") ?? undefined,
    board: query.get("board") ?? undefined,
    k: query.has("k") ? Number(query.get("k")) : undefined,
    rules: query.has("rules") ? list("rules") : undefined,
    rows_from: query.get("rows_from") ?? undefined,
    count_from: query.has("count_from") ? Number(query.get("count_from")) : undefined,
    position: query.get("position") ?? query.get("pos") ?? undefined,
    turn: query.get("turn") ?? undefined,
    after: list("after"),
  };
}

/** Changes the address without leaving the view. Its tab then leads back here. @param {string} link */
export function showAddress(link) {
  history.replaceState(null, "", link);
  document.querySelector("nav [aria-current]")?.setAttribute("href", link);
}

/** The same, as a step that the browser's Back undoes. @param {string} link */
export function addAddress(link) {
  if (link !== location.hash) history.pushState(null, "", link);
  showAddress(link);
}

/** @typedef {Kind & {player: number | null, side: string, level: string}} Preferences */

/** The choices that the last game started with. @returns {Preferences} */
export function preferences() {
  const usual = { board: "3x3", k: 3, rules: [], player: null, side: "x", level: "perfect" };
  try {
    return { ...usual, ...JSON.parse(localStorage.getItem("preferences") ?? "{}") };
  } catch {
    return usual;
  }
}

/** @param {Partial<Preferences>} changes */
export function prefer(changes) {
  try {
    localStorage.setItem("preferences", JSON.stringify({ ...preferences(), ...changes }));
  } catch {
    // A browser that stores nothing just starts from the usual choices.
  }
}
