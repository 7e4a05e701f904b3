// The page as a person meets it: controls are found by their roles and names, as a screen reader
// finds them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { Server, Site, launchBrowser } from "./harness.js";

export const PHONE = { viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 667, height: 375 } };

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** A test of the page as `linesum serve` has it, and as the static site does. */
export function scenario(name, steps, options) {
  serverScenario(name, steps, options);
  siteScenario(name, steps, options);
}

/** For steps that need the key, or watch or spoil requests on their way. */
export const serverScenario = (name, steps, options) =>
  run(Server, `server: ${name}`, steps, options);
export const siteScenario = (name, steps, options) => run(Site, `site: ${name}`, steps, options);

/**
 * A test with a host and a tab of its own. Any script error or outside request fails it, and
 * every question that the page asks is answered with yes.
 */
function run(Host, name, steps, { seconds, sample, ...options } = {}) {
  test(name, async (t) => {
    const server = await new Host({ seconds, sample }).start();
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    t.after(() => context.close().finally(() => server.remove()));
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("dialog", (dialog) => {
      if (dialog.type() !== "confirm") faults.push(dialog.message());
      return dialog.accept();
    });
    context.on(
      "request",
      (request) =>
        request
          .url()
          .replace(/^blob:/, "")
          .startsWith(new URL(server.url).origin) || faults.push(request.url()),
    );
    context.on(
      "console",
      (message) => message.text().includes("Content Security") && faults.push(message.text()),
    );
    const page = await context.newPage();
    await page.goto(server.link);
    await see(page, "Start game");
    if (sample && Host === Site) {
      await store(page, readFileSync(new URL("../samples/shelf-v1.json", import.meta.url), "utf8"));
      await page.reload();
      await see(page, "Start game");
    }
    await steps(page, server);
    assert.deepEqual(faults, []);
  });
}

export const control = (page, role, name) => page.getByRole(role, { name, exact: true });
export const press = (page, name) => control(page, "button", name).click();
const shown = (page, text) => page.getByRole("main").getByText(text).filter({ visible: true });
export const see = (page, text) => shown(page, text).first().waitFor();
export const miss = async (page, text) => assert.equal(await shown(page, text).count(), 0, text);
/** Waits for a cell with this description, as in "b2, O, last move". */
export const cell = (page, description) =>
  page.getByRole("button", { name: description, exact: true }).waitFor();
export const empty = (page, name) =>
  page.getByRole("button", { name: new RegExp(`^${name}, empty`) });
export const play = (page, name) => empty(page, name).click();
export const visit = (page, address) => page.goto(new URL(`#/${address}`, page.url()).href);

/** Replaces the static site's players and games. */
export const store = (page, text) =>
  page.evaluate(async (text) => {
    const shelf = await import("./shelf.js");
    await shelf.replace(await shelf.read(), text);
  }, text);

/** Calls a route past the page's views. */
export async function call(page, path, data) {
  if (page.url().includes(Site.PATH)) {
    const asked = { method: data ? "POST" : "GET", path, body: data };
    const { status, answer } = await page.evaluate(
      async (asked) => (await import("./transport.js")).send(asked),
      asked,
    );
    assert.ok(status >= 200 && status < 300, JSON.stringify(answer));
    return answer;
  }
  const url = new URL(`/api/${path}`, page.url()).href;
  const key = await page.evaluate(() => localStorage.getItem("key"));
  const headers = { Authorization: `Bearer ${key}` };
  const answer = await page.request.fetch(url, { method: data ? "POST" : "GET", headers, data });
  assert.ok(answer.ok(), await answer.text());
  return answer.json();
}

/** Ways for a request to go wrong. */
export const refused = (route) =>
  route.fulfill({ status: 429, json: { error: "too many searches are running" } });
export const dropped = (route) => route.abort("connectionreset");
export const unanswered = (route) => route.fetch().then(() => dropped(route));

/** Has the next request whose path ends so go wrong. */
export const spoil = (page, path, how) => page.route(`**/${path}`, how, { times: 1 });
