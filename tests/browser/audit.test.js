// Every view is accessible and fits the window. With SCREENSHOTS set to a folder, each is saved there.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { PHONE, call, control, play, press, scenario, see, visit } from "./steps.js";

/** Each view's address, a text that it ends up with, and what is then done in it. */
const VIEWS = {
  lobby: ["play", "All unfinished games"],
  review: [
    "play/1",
    "The first blunder",
    (page) => press(page, "Show why, for move 2").then(() => see(page, "Move 2:")),
  ],
  explore: ["explore?after=a1+b1+b2", "Perfect play:"],
  win: ["explore?after=a1+b1", "X wins in 5", (page) => page.getByLabel("numbered stones").check()],
  hint: ["play/2", "Your move", (page) => press(page, "Hint").then(() => see(page, /Try \w\d/))],
  puzzle: ["puzzles?plies=5&seed=1", "to win in 5 moves"],
  answer: [
    "puzzles?board=15x15&k=5&rules=renju&plies=5&seed=1",
    "one threat after another",
    (page) => press(page, "Answer").then(() => see(page, "The win:")),
  ],
  statistics: ["statistics", "255,168"],
  gomoku: [
    "play/3",
    "Your move",
    (page, options) => options.hasTouch && control(page, "button", "h8, empty").tap(),
  ],
  cube: ["explore?board=3x3x3&after=b2:2+a1:1+b1:1", "Perfect play:"],
  players: ["players", "Records"],
  draft: [
    "explore?after=a1",
    "Perfect play:",
    async (page) => {
      await page.getByText("Coordinates").click();
      await control(page, "combobox", "Game").selectOption("Other…");
      await page.getByLabel("Gravity").check();
      await see(page, "The stones are kept");
      await play(page, "b3");
      await press(page, "Show");
      await see(page, "would float");
    },
  ],
  player: ["players/2", "Delete player"],
  unfinished: ["players?over=false", "Unfinished games"],
};

function auditEveryView(device, options) {
  scenario(
    `every view is accessible on a ${device} in ${options.colorScheme}`,
    async (page) => {
      await call(page, "players", { name: "W".repeat(40) });
      for (const game of ["qubic", "tictactoe", "tictactoe"])
        await call(page, "games", { game, player: 2 });
      await visit(page, "players");
      await page.evaluate(axe.source);
      for (const [name, [address, text, act]] of Object.entries(VIEWS)) {
        await visit(page, address);
        await see(page, text);
        await act?.(page, options);
        // A small cell shows "L 2", and rightly says "Loss in 2".
        const rules = { "label-content-name-mismatch": { enabled: false } };
        const { violations } = await page.evaluate((rules) => window.axe.run({ rules }), rules);
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html}`),
        );
        if (process.env.SCREENSHOTS) {
          const path = join(process.env.SCREENSHOTS, `${device}-${name}.png`);
          await page.screenshot({ path, fullPage: true });
        }
        assert.equal(await page.locator("nav [aria-current]").count(), 1, name);
        assert.deepEqual(found, [], name);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.ok(width <= options.viewport.width, `${name} is ${width} pixels wide`);
      }
    },
    { ...options, sample: true },
  );
}

auditEveryView("laptop", { colorScheme: "light", viewport: { width: 1280, height: 720 } });
auditEveryView("phone", { colorScheme: "dark", ...PHONE });
