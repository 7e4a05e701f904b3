// Where nothing is proven, the page shows estimates, and says that they are.

import assert from "node:assert/strict";
import { call, cell, control, press, scenario, see, visit } from "./steps.js";

const GOMOKU = "explore?board=15x15&k=5&after=";

scenario(
  "an unknown position has candidates, and Forward follows the first",
  async (page) => {
    await visit(page, `${GOMOKU}c3+m13+m3+c13`);
    await see(page, "These are estimates, not proofs.");
    const first = control(page, "list", "Candidates").getByRole("button").first();
    const name = await first.textContent();
    await page.getByRole("button", { name: new RegExp(`^${name}, empty, estimated`) }).waitFor();
    await press(page, "Forward");
    await cell(page, `${name}, X, last move`);
  },
  { seconds: 0.2 },
);

scenario(
  "a forced block is named in words",
  async (page) => {
    await visit(page, `${GOMOKU}a1+m13+a2+c13+a3+m3+a4`);
    await see(page, "Only a5 is not proven to lose.");
  },
  { seconds: 0.05 },
);

scenario(
  "a hint gives chances, and a review's chart tells them from proofs",
  async (page) => {
    const game = await call(page, "games", { board: "12x12", k: 6, level: "easy", move: "f6" });
    await visit(page, `play/${game.id}`);
    await see(page, "Your move");
    await press(page, "Hint");
    await see(page, /Estimated chances: \w+ \d+%/);
    await press(page, "Resign");
    await control(page, "img", "Who stands better, move by move").waitFor();
    assert.equal(await page.locator(".lead i.estimated").count(), 3);
  },
  { seconds: 0.2 },
);
