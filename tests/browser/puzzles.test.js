// Solving puzzles, and downloading pictures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  call,
  cell,
  control,
  dropped,
  miss,
  play,
  press,
  scenario,
  see,
  serverScenario,
  spoil,
  visit,
} from "./steps.js";

const KIND = { board: "7x6", k: 4, rules: ["gravity"] };

/** The puzzle that the address names. */
async function posed(page) {
  const query = new URLSearchParams(page.url().split("?")[1]);
  const [plies, seed] = ["plies", "seed"].map((key) => Number(query.get(key)));
  return (await call(page, "puzzles", { ...KIND, plies, seed, count: 1 })).puzzles[0];
}

/** Plays the solver's moves against the page's defence. */
async function solve(page) {
  const { position, plies } = await posed(page);
  const after = [];
  for (let left = plies; left > 0; left -= 2) {
    await see(page, `to win in ${left} move`);
    const { best } = await call(page, "solve", { ...KIND, position, after, distance: "exact" });
    await play(page, best.name);
    after.push(best.name);
    if (left === 1) break;
    await see(page, `to win in ${left - 2} move`);
    const defence = await page
      .getByRole("button", { name: "last move" })
      .getAttribute("aria-label");
    after.push(defence.split(",")[0]);
  }
  await see(page, "Solved");
}

async function wrongMove(page) {
  const { position, best } = await posed(page);
  const { cells } = await call(page, "board", { ...KIND, position });
  return cells.find(({ name, playable }) => playable && name !== best.name).name;
}

async function download(page, label) {
  const file = page.waitForEvent("download");
  await press(page, label);
  return [(await file).suggestedFilename(), readFileSync(await (await file).path(), "utf8")];
}

scenario("a solved puzzle leads to a longer one, and a failed one to a shorter", async (page) => {
  await visit(page, "puzzles?plies=3&seed=1");
  await see(page, "Only one move wins.");
  await miss(page, "Explore this position");
  await solve(page);
  await see(page, "First try: 1 of 1");

  await press(page, "Next");
  await see(page, "to win in 5 moves");
  await play(page, await wrongMove(page));
  await see(page, "Not that move");
  await page.getByRole("button", { name: /step 1 by/ }).waitFor();
  await press(page, "Try again");
  await solve(page);
  await see(page, "First try: 1 of 2");

  await page.keyboard.press("n");
  await see(page, "to win in 3 moves");
});

scenario("the address keeps the puzzle, and its answer counts as a failure", async (page) => {
  await control(page, "link", "Puzzles").click();
  await see(page, "to win in 3 moves");
  const { continuation, turn } = await posed(page);
  await page.reload();
  await see(page, "to win in 3 moves");
  await press(page, "Answer");
  await see(page, `The win: ${continuation.map(({ name }) => name).join(" ")}.`);
  await cell(page, `${continuation[0].name}, empty, step 1 by ${turn.toUpperCase()}`);
  await see(page, "First try: 0 of 1");
});

serverScenario("a lost verdict is asked for again, and costs nothing", async (page) => {
  await visit(page, "puzzles?plies=3&seed=2");
  await see(page, "to win in 3 moves");
  await spoil(page, "attempt", dropped);
  await play(page, (await posed(page)).best.name);
  await page.getByRole("alert").getByRole("button").click();
  await see(page, "to win in 1 move");
  await see(page, "First try: 0 of 0");
});

scenario("each game gets the nearest length that it has, or a message", async (page) => {
  await visit(page, "puzzles?board=3x3&k=3&rules=misere&plies=3");
  await see(page, "to win in 4 moves");
  await control(page, "combobox", "Game").selectOption("Gomoku");
  await see(page, "others may win more slowly");
  await visit(page, "puzzles?board=1x1&k=1&rules=misere");
  await see(page, /No puzzle of .* was found/);
});

scenario(
  "a sheet, a position and a review download as pictures",
  async (page) => {
    await visit(page, "puzzles?plies=3&seed=1");
    await see(page, "to win in 3 moves");
    const [name, sheet] = await download(page, "Download a sheet");
    assert.equal(name, "puzzles.svg");
    assert.match(sheet, /12\. .* wins in 3 plies[^]*Connect Four: answers/);

    await visit(page, "explore?after=a1+b1");
    await see(page, "X wins in 5");
    assert.match((await download(page, "Download picture"))[1], /b2 W5[^]*Line sums/);

    await visit(page, "play/1");
    await see(page, "The first blunder");
    assert.match((await download(page, "Download picture"))[1], /a review[^]*Move 2: /);
  },
  { sample: true },
);
