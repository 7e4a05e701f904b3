// The views, each used from start to end.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  call,
  cell,
  control,
  miss,
  play,
  press,
  scenario,
  see,
  serverScenario,
  visit,
} from "./steps.js";

serverScenario(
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
    await see(page, "The first blunder is move 5.");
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
  await cell(page, "c1, empty, hint, in a line at stake");
  await see(page, "Try c1. It ");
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

scenario("a large game's statistics have error bars, and download as CSV", async (page) => {
  await visit(page, "statistics?game=connect4");
  await page.getByText("has a 95% interval").waitFor({ timeout: 60_000 });
  assert.match(await page.locator(".tile").nth(1).textContent(), /^≈ 4\.\d\de12 positions \(4/);
  assert.equal(await page.locator(".bar").count(), 43);
  assert.equal(await page.locator(".bar").nth(2).locator("b").count(), 0);
  assert.equal(await page.locator(".bar").nth(35).locator("b").count(), 1);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(page, "Download CSV"),
  ]);
  assert.equal(download.suggestedFilename(), "linesum-7x6-k4-gravity.csv");
  const rows = (await readFile(await download.path(), "utf8")).trim().split("\n");
  assert.match(rows[0], /,estimates_positions_low,/);
  assert.match(rows[3], /^7x6,4,gravity,2,49,/);
  assert.equal(rows.length, 44);
});

scenario("a name that nobody could tell from a guest's is refused", async (page) => {
  await visit(page, "players");
  for (const [name, reason] of [
    ["guest", "Guest stands for a player with no name"],
    ["\u200b\u3164", "A name needs a character that can be seen"],
  ]) {
    await page.getByLabel("Name").fill(name);
    await press(page, "Add player");
    await see(page, reason);
  }
});

scenario("a board that is no size is refused in the page's terms", async (page) => {
  for (const view of ["explore", "play", "statistics"]) {
    await visit(page, view);
    await see(page, { explore: "Perfect play:", play: "Pick a cell", statistics: "255,168" }[view]);
    await control(page, "combobox", "Game").selectOption("Other…");
    for (const [board, k, reason] of [
      ["5 by 5", "3", "Give the board as two to four sides"],
      ["4x4", "5", "“In a row” must be from 1 to 4 on a 4×4 board."],
      ["", "3", "Give the board as two to four sides"],
      ["30x30", "3", "The board 30x30 is too large"],
    ]) {
      await control(page, "textbox", "In a row").fill(k);
      await control(page, "textbox", "Board").fill(board);
      await page.keyboard.press("Tab");
      await see(page, reason);
      await miss(page, /`|--/);
    }
  }
});

scenario(
  "the game played last leads the unfinished ones, and the rest are a link away",
  async (page) => {
    await call(page, "games", { board: "4x3" });
    for (let others = 0; others < 5; others++) await call(page, "games", {});
    await call(page, "games/1/move", { revision: 0, move: "a1" });
    await page.reload();
    await see(page, "Unfinished");
    const rows = page.locator(".rows li");
    assert.match(await rows.first().textContent(), /^4×3/);
    await control(page, "link", "All unfinished games").click();
    await control(page, "heading", "Unfinished games").waitFor();
    assert.equal(await rows.count(), 6);
  },
);
