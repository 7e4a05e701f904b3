// Renju: forbidden cells are marked, and the page asks before one is played.

import assert from "node:assert/strict";
import { call, cell, play, scenario, see, visit } from "./steps.js";

const FORBIDDEN = "j8, empty, forbidden: a double three";

scenario(
  "a game of renju marks a double three, asks, and is lost by it",
  async (page) => {
    // The computer's stones depend on its seed, so X builds its threes where there is room.
    for (let attempt = 0; attempt < 20; attempt++) {
      let game = await call(page, "games", { game: "renju", level: "easy", side: "x" });
      const isFree = (name) => game.cells.some((one) => one.name === name && one.playable);
      const send = (action, keys) =>
        call(page, `games/${game.id}/${action}`, { revision: game.revision, ...keys });
      for (const move of ["g8", "j11", "i8", "j9"]) {
        if (isFree(move)) game = await send("move", { move });
        if (game.turn === "o") game = await send("reply");
      }
      if (!game.cells.some(({ name, foul }) => name === "j8" && foul)) continue;
      await visit(page, `play/${game.id}`);
      await see(page, "X loses by an overline, a double four or a double three.");
      await cell(page, FORBIDDEN);
      const asked = page.waitForEvent("dialog");
      await play(page, "j8");
      assert.match((await asked).message(), /^j8 makes a double three/);
      await see(page, "You played j8, which makes a double three and is forbidden.");
      await see(page, "The computer wins");
      return;
    }
    assert.fail("the computer spoiled every double three");
  },
  { seconds: 0.05 },
);

scenario(
  "a forbidden move that is not confirmed is not played",
  async (page) => {
    await visit(page, "explore?board=15x15&k=5&rules=renju&after=h8+a1+i8+a3+j9+a5+j10+a7");
    await cell(page, FORBIDDEN);
    await page.evaluate(() => (globalThis.confirm = () => false));
    await play(page, "j8");
    await play(page, "k8");
    await cell(page, "k8, X, last move");
    await page.getByRole("button", { name: /^j8, empty/ }).waitFor();
  },
  { seconds: 0.05 },
);
