// What the board looks like, by computed colours and measured boxes.

import assert from "node:assert/strict";
import { PHONE, SIDEWAYS, call, cell, control, empty, scenario, see, visit } from "./steps.js";

/** The contrast of each stone in a completed line with its cell, as WCAG defines it. */
const contrasts = (page) =>
  page.locator(".cell.lined").evaluateAll((cells) => {
    const canvas = document.createElement("canvas").getContext("2d");
    const luminance = ({ backgroundColor }) => {
      canvas.fillStyle = backgroundColor;
      canvas.fillRect(0, 0, 1, 1);
      const [r, g, b] = canvas.getImageData(0, 0, 1, 1).data;
      const linear = (part) => ((part / 255 + 0.055) / 1.055) ** 2.4;
      return 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
    };
    return cells.map((cell) => {
      const both = [null, "::after"].map((part) => luminance(getComputedStyle(cell, part)));
      return Math.max(...both) / Math.min(...both);
    });
  });

async function assertStonesShow(page, count) {
  for (const colorScheme of ["light", "dark"]) {
    for (const forcedColors of ["none", "active"]) {
      await page.emulateMedia({ colorScheme, forcedColors });
      const found = await contrasts(page);
      assert.equal(found.length, count);
      assert.ok(Math.min(...found) >= 3, `${colorScheme}, ${forcedColors}: ${found}`);
    }
  }
}

scenario(
  "the stones of a completed line show, on every board and in every scheme",
  async (page) => {
    for (const [address, last, count] of [
      ["after=a1+a2+b1+b2+c1", "c1, X", 3],
      ["board=7x6&k=4&rules=gravity&after=a6+b6+a5+b5+a4+b4+g6+b3", "b3, O", 4],
      ["board=4x4x4&after=a1:1+b1:1+a1:2+b1:2+a1:3+b1:3+a1:4", "a1:4, X", 4],
      ["board=15x15&k=5&after=h8+a1+i8+a2+j8+a3+k8+a4+l8", "l8, X", 5],
    ]) {
      await visit(page, `explore?${address}`);
      await cell(page, `${last}, last move, in the completed line`);
      await assertStonesShow(page, count);
    }

    // Under misère the line that a mistake completes is also the one at stake.
    await page
      .locator(".cell.lined")
      .evaluateAll((all) => all.map((c) => c.classList.add("stake")));
    await assertStonesShow(page, 5);
  },
);

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

for (const [device, options] of Object.entries({ laptop: {}, phone: PHONE })) {
  scenario(
    `on a ${device}, gomoku's values can be read and cover no coordinate`,
    async (page) => {
      await visit(page, "explore?board=15x15&k=5&after=h8+g8+i8+a1+j8+a15+k8");
      await cell(page, "b1, empty, Loss in 2");
      const sizes = await page
        .locator(".value :is(b, small), .ruler span")
        .filter({ visible: true })
        .evaluateAll((all) => all.map((text) => parseFloat(getComputedStyle(text).fontSize)));
      assert.ok(sizes.length > 200 && Math.min(...sizes) >= 10, `${Math.min(...sizes)} px`);

      const grid = await control(page, "grid", "Board").boundingBox();
      const { x, y, width, height } = await empty(page, "o14").boundingBox();
      const label = (text) => page.locator(".ruler").getByText(text, { exact: true }).boundingBox();
      const [column, row] = [await label("o"), await label("14")];
      assert.ok(!overlap(column, grid) && overlap(column, { x, width, y: 0, height: 1e4 }));
      assert.ok(!overlap(row, grid) && overlap(row, { y, height, x: 0, width: 1e4 }));
    },
    { ...options, seconds: 1 },
  );
}

for (const [way, options] of Object.entries({ upright: PHONE, sideways: SIDEWAYS })) {
  scenario(
    `with the phone ${way}, the button that confirms a tap covers no cell`,
    async (page) => {
      await call(page, "games", { game: "gomoku", level: "easy" });
      await visit(page, "play/1");
      await see(page, "Your move");
      const grid = () => control(page, "grid", "Board").boundingBox();
      const { x, width } = await grid();
      for (const name of ["g7", "a1", "o15"]) {
        await empty(page, name).tap();
        const button = await control(page, "button", `Play ${name}`).boundingBox();
        assert.ok(!overlap(button, await grid()), name);
        assert.ok(button.y >= 0 && button.y < options.viewport.height, `${name}: at ${button.y}`);
        assert.deepEqual([(await grid()).x, (await grid()).width], [x, width]);
      }
    },
    options,
  );
}
