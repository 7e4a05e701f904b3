// The page as a person meets it: controls are found by their roles and names, as a screen reader
// finds them.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { Server, launchBrowser } from "./harness.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser?.close());

/** A test with a server and a tab of its own. Any script error or outside request fails it. */
function scenario(name, steps, options = {}) {
  test(name, async (t) => {
    const server = await new Server().start();
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    t.after(() => context.close().finally(() => server.remove()));
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    context.on(
      "request",
      (request) => request.url().startsWith(server.url) || faults.push(request.url()),
    );
    context.on(
      "console",
      (message) => message.text().includes("Content Security") && faults.push(message.text()),
    );
    const page = await context.newPage();
    await page.goto(server.url);
    await steps(page, server);
    assert.deepEqual(faults, []);
  });
}

const control = (page, role, name) => page.getByRole(role, { name, exact: true });
const press = (page, name) => control(page, "button", name).click();
const see = (page, text) => page.getByRole("main").getByText(text).first().waitFor();
/** Waits for a cell with this description, as in "b2, O, last move". */
const cell = (page, description) => control(page, "button", description).waitFor();
const play = (page, name) => page.getByRole("button", { name: `${name}, empty` }).click();
const sums = async (page) => (await page.locator(".frame .sum").allTextContents()).sort().join(" ");

scenario(
  "a player whose name is markup plays through a restart and sees the record",
  async (page, server) => {
    const name = `<img src=x onerror=alert(1)><b>"&'</b>`;
    await control(page, "link", "Players").click();
    await page.getByLabel("Name").fill(name);
    await press(page, "Add player");
    await control(page, "heading", name).waitFor();
    await control(page, "link", "Play a game").click();
    await press(page, "Start game");
    await see(page, "Your move");
    await play(page, "a1");
    await cell(page, "b2, O, last move");

    await server.kill();
    await play(page, "b1");
    await see(page, "The server does not answer");
    await server.start();
    await page.goto(server.url);
    await page.getByRole("link", { name }).click();
    await cell(page, "a1, X");
    await cell(page, "b2, O, last move");
    await play(page, "b1");
    await cell(page, "c1, O, last move");
    await play(page, "a2");
    await see(page, "The computer wins");
    await cell(page, "c1, O, in the completed line");
    await see(page, "The first blunder was your a2, move 5.");
    await see(page, "Better: a3");

    await control(page, "link", name).click();
    await control(page, "heading", name).waitFor();
    assert.deepEqual(await page.locator(".tile").allTextContents(), [
      "0 won",
      "0 drawn",
      "1 lost",
      "0 unfinished",
    ]);
    await control(page, "link", "Players").click();
    await control(page, "link", `${name} 0 won · 0 drawn · 1 lost`).waitFor();
    assert.equal(await page.locator("main img, main b").count(), 0);
  },
);

scenario("the keyboard moves, asks for a hint and takes back", async (page) => {
  await control(page, "button", "Start game").press("Enter");
  await see(page, "Your move");
  for (const key of ["ArrowDown", "End", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await cell(page, "b2, O, last move");
  assert.equal(await page.locator("#announcer").textContent(), "The computer played b2. Your move");
  for (const key of ["ArrowLeft", "Space"]) await page.keyboard.press(key);
  await cell(page, "a3, O, last move");
  await page.keyboard.press("h");
  await cell(page, "c1, empty, hint");
  await page.keyboard.press("u");
  await cell(page, "b3, empty");
  await cell(page, "c3, X");
});

scenario("a tab that has fallen behind catches up instead of moving", async (page) => {
  await press(page, "Start game");
  await see(page, "Your move");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await see(other, "Your move");
  await play(other, "a1");
  await cell(other, "b2, O, last move");
  await play(page, "c3");
  await see(page, "This game has moved on");
  await cell(page, "a1, X");
  await cell(page, "c3, empty");
});

scenario("stones fall, cubes have layers, and the computer can start", async (page) => {
  await page.getByLabel("Game").selectOption("Connect Four");
  await page.getByLabel("Easy").check();
  await play(page, "g1");
  await cell(page, "g6, X");

  await control(page, "link", "New game").click();
  await control(page, "combobox", "Game").selectOption("Qubic");
  await page.getByLabel("O, second").check();
  await press(page, "Start game");
  await see(page, "Your move");
  assert.equal(await page.getByRole("grid", { name: /^Layer [1-4]$/ }).count(), 4);
  assert.equal(await page.getByRole("button", { name: ", X, last move" }).count(), 1);
});

scenario("the explorer values moves, sums lines, steps and links", async (page) => {
  await control(page, "link", "Explore").click();
  await see(page, "Perfect play:");
  await page.getByRole("textbox", { name: "Position" }).fill("x../.../...");
  await press(page, "Show");
  await cell(page, "b2, empty, Draw");
  await cell(page, "b1, empty, Loss in 6");
  assert.equal(await sums(page), "+1 +1 +1 0 0 0 0 0");
  await play(page, "b1");
  await cell(page, "b1, O, last move");
  await see(page, "X wins in 5 moves");
  assert.equal(await sums(page), "+1 +1 0 0 0 0 0 −1");
  await press(page, "Back");
  await cell(page, "b2, empty, Draw");
  await press(page, "Copy link");
  await see(page, "Copied");

  const other = await page.context().newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await cell(other, "b2, empty, Draw");
  await press(other, "Forward");
  await cell(other, "b1, O, last move");
});

scenario("stones placed by hand must make a legal position", async (page, server) => {
  await page.goto(`${server.url}#/explore`);
  await see(page, "Perfect play:");
  await press(page, "Place stones");
  await play(page, "a1");
  await play(page, "b2");
  await press(page, "Show");
  await see(page, "the counts can differ by one at most");
  await press(page, "b2, X");
  await press(page, "Show");
  await cell(page, "c3, empty, Draw");
  assert.match(page.url(), /position=x\.\.\/\.o\.\/\.\.\./);
});

scenario("statistics are charted by ply", async (page) => {
  await control(page, "link", "Statistics").click();
  await see(page, "255,168");
  const bars = () => page.locator(".bar small").allTextContents();
  assert.deepEqual(await bars(), [
    "1",
    "9",
    "72",
    "252",
    "756",
    "1.3K",
    "1.5K",
    "1.1K",
    "390",
    "78",
  ]);
  await page.getByLabel("Up to symmetry").check();
  assert.deepEqual(await bars(), ["1", "3", "12", "38", "108", "174", "204", "153", "57", "15"]);
});

async function auditEveryView(page, server) {
  await control(page, "link", "Players").click();
  await page.getByLabel("Name").fill("W".repeat(40));
  await press(page, "Add player");
  await control(page, "link", "Play a game").click();
  await play(page, "a1");
  await cell(page, "b2, O, last move");
  await play(page, "b1");
  await play(page, "a2");
  await see(page, "The first blunder");
  // Neighbours wait for different text, so that no view is mistaken for the one before.
  const views = {
    play: "Start game",
    "play/1": "The first blunder",
    "explore?after=a1+b1+b2": "Perfect play:",
    statistics: "255,168",
    "explore?board=3x3x3&after=b2:2+a1:1+b1:1": "Perfect play:",
    players: "Records",
    "players/1": "Delete player",
  };
  await page.evaluate(axe.source);
  for (const [view, text] of Object.entries(views)) {
    await page.goto(`${server.url}#/${view}`);
    await see(page, text);
    // A small cell shows "L 2", and rightly says "Loss in 2".
    const rules = { "label-content-name-mismatch": { enabled: false } };
    const { violations } = await page.evaluate((rules) => window.axe.run({ rules }), rules);
    const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    assert.deepEqual(found, [], view);
    assert.ok(
      await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `${view} is too wide`,
    );
  }
}

scenario("every view is accessible on a laptop in light", auditEveryView, { colorScheme: "light" });
scenario("every view is accessible on a phone in dark", auditEveryView, {
  colorScheme: "dark",
  viewport: { width: 360, height: 740 },
});
