// What only the static site and the package have.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Site, launchBrowser } from "./harness.js";
import {
  call,
  cell,
  control,
  miss,
  play,
  press,
  see,
  siteScenario,
  store,
  visit,
} from "./steps.js";

const data = (site) => site.sent.filter((name) => name.startsWith("lib/data/"));

siteScenario(
  "tic-tac-toe takes under 1 MB, and data comes with its game",
  async (page, site) => {
    await play(page, "a1");
    await cell(page, "b2, O, last move");
    assert.ok(site.download < 1e6, String(site.download));
    assert.deepEqual(data(site), []);
    await visit(page, "explore?game=connect4");
    await see(page, "X wins in 41");
    assert.deepEqual(data(site), ["lib/data/connect4.book"]);
  },
  { serviceWorkers: "block" },
);

siteScenario("it works offline after one visit, and keeps its games", async (page, site) => {
  await play(page, "a1");
  await cell(page, "b2, O, last move");
  await visit(page, "explore?game=connect4");
  await see(page, "X wins in 41");
  const isKept = () => caches.match("lib/data/connect4.book");
  while (!(await page.evaluate(isKept))) await page.waitForTimeout(200);
  await site.remove();

  const later = await page.context().newPage();
  await later.goto(`${site.url}index.html?time_limit=1#/play/1`);
  await play(later, "b1");
  await cell(later, "c1, O, last move");
  await visit(later, "explore?game=connect4");
  await see(later, "X wins in 41");
  // Its data was never fetched, so it is played by search alone.
  assert.ok((await call(later, "reply", { game: "gomoku", after: "h8 a1 h9 a3 h10 a5" })).proven);
});

siteScenario("a position can be embedded by its address", async (page, site) => {
  const address = `${site.url}?embed#/explore?game=connect4&pos=4453`;
  const lesson = `${site.url}../lesson`;
  const body = `<iframe title="linesum" width="800" height="700" src="${address}"></iframe>`;
  await page.route("**/lesson", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(lesson);
  const frame = page.frameLocator("iframe");
  await see(frame, "O wins in 36");
  assert.ok(await frame.getByRole("navigation").isHidden());
});

siteScenario(
  "the page answers while a search runs, and leaving stops the search",
  async (page) => {
    await visit(page, "explore?board=9x7&k=4&rules=gravity");
    await press(page, "Search longer");
    await see(page, "Searching:");
    assert.equal((await call(page, "board", { game: "gomoku" })).cells.length, 225);
    await control(page, "link", "Play").click();
    await see(page, "Pick a cell");
    await play(page, "a1");
    await cell(page, "b2, O, last move");
  },
  { seconds: 600 },
);

siteScenario(
  "a stopped review keeps what it has proven",
  async (page) => {
    await visit(page, `play/${(await call(page, "games", { game: "qubic", side: "o" })).id}`);
    await see(page, "Your move");
    await press(page, "Resign");
    await see(page, "Searching:");
    await press(page, "Stop");
    await see(page, "Searched for");
    await visit(page, "explore?board=9x7&k=4&rules=gravity");
    await press(page, "Search longer");
    await press(page, "Stop");
    assert.equal((await call(page, "games/1/review")).moves[0].result, "x");
  },
  { seconds: 600 },
);

siteScenario("changes from two tabs at once are all kept", async (page) => {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await Promise.all([page, other, page, other, page, other].map((tab) => call(tab, "games", {})));
  assert.deepEqual(
    (await call(page, "games")).games.map(({ id }) => id),
    [6, 5, 4, 3, 2, 1],
  );
});

siteScenario("stored games that cannot be read are left as they are", async (page) => {
  for (const [text, reason] of [
    ['{"version": 2}', "from a newer linesum"],
    ['{"version": 1', "are damaged"],
  ]) {
    await store(page, text);
    await press(page, "Start game");
    await see(page, reason);
    await miss(page, "Your move");
    assert.equal(await page.evaluate(async () => (await import("./shelf.js")).read()), text);
  }
});

for (const [manner, folder] of [
  ["without a bundler", ""],
  ["with Vite", "dist"],
]) {
  const skip = !process.env.INSTALLED && "`.ci/web` installs the package for this test";
  test(`the package works in a page ${manner}`, { skip }, async (t) => {
    const site = await new Site({ folder: join(process.env.INSTALLED, folder) }).start();
    const browser = await launchBrowser();
    t.after(() => browser.close().finally(() => site.remove()));
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.getByText("draw -2,-1,0,1,0,-1,-2").waitFor();
  });
}
