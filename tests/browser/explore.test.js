// The explorer: it shows only what is true of the board, and loses nothing.

import assert from "node:assert/strict";
import {
  PHONE,
  cell,
  control,
  dropped,
  miss,
  play,
  press,
  refused,
  scenario,
  see,
  serverScenario,
  spoil,
  visit,
} from "./steps.js";

const sums = async (page) => (await page.locator(".frame .sum").allTextContents()).sort().join(" ");
const text = (page) => control(page, "textbox", "Position");
const choose = (page, game) => control(page, "combobox", "Game").selectOption(game);

async function paste(page, position) {
  await text(page).fill(position);
  await press(page, "Show");
}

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

scenario("all seven values of Connect Four's empty board come from the book", async (page) => {
  const values = [
    "Loss in 40",
    "Loss in 42",
    "Draw",
    "Win in 41",
    "Draw",
    "Loss in 42",
    "Loss in 40",
  ];
  const seeAll = () =>
    Promise.all(
      values.map((value, column) => cell(page, `${"abcdefg"[column]}6, empty, ${value}`)),
    );
  await visit(page, "explore?board=7x6&k=4&rules=gravity");
  await seeAll();
  await play(page, "d6");
  await cell(page, "d6, X, last move");
  await press(page, "Back");
  await seeAll();
});

serverScenario("stones placed by hand must make a legal position", async (page, server) => {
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

scenario("a draft has no verdict, and outlasts other rules, Forward and a reload", async (page) => {
  await visit(page, "explore?after=a1+b1&at=1");
  await see(page, "Perfect play:");
  await press(page, "Place stones");
  await see(page, "Placing stones");
  await play(page, "c1");
  await miss(page, /Draw|Perfect play|Copy link/);
  await page.keyboard.press("f");
  await choose(page, "Misère tic-tac-toe");
  await see(page, "3 in a row loses");
  await cell(page, "c1, X");
  await page.reload();
  await cell(page, "c1, X");
  await see(page, "Placing stones");
  await page.goBack();
  await page.goBack();
  await cell(page, "b2, empty, Draw");
});

scenario(
  "stones that another game cannot keep come with the reason and a way back",
  async (page) => {
    await visit(page, "explore?after=a1+b1");
    await see(page, "X wins in 5 moves");
    await text(page).fill("xo./...");
    await press(page, "Forward");
    await see(page, "X wins in 4 moves");
    await choose(page, "Qubic");
    await see(page, "The stones were on a 3×3 board");
    assert.equal(await text(page).inputValue(), "xo./...");
    await press(page, "Go back");
    await see(page, "X wins in 4 moves");

    await choose(page, "Other…");
    await page.getByLabel("Gravity").check();
    await see(
      page,
      "The stones are kept, but are no position of this game: a stone at a1 would float",
    );
    await cell(page, "a1, X");
    await press(page, "Go back");
    await see(page, "X wins in 4 moves");
    assert.equal(await page.getByLabel("Gravity").isChecked(), false);
  },
);

scenario("the browser steps through positions, and the tab keeps its own", async (page) => {
  await control(page, "link", "Explore").click();
  for (const name of ["a1", "b2", "c3"]) await play(page, name);
  await cell(page, "c3, X, last move");
  await page.goBack();
  await cell(page, "b2, O, last move");
  await control(page, "link", "Players").click();
  await see(page, "Records");
  await control(page, "link", "Explore").click();
  await cell(page, "b2, O, last move");
  await cell(page, "c3, empty, Draw");
});

scenario("a pasted text has its own game and its own turn", async (page) => {
  for (const own of [
    "3 in a row\nx...\n.o..\n....\n....",
    '{"k":3,"position":"x.../.o../..../...."}',
  ]) {
    await visit(page, "explore?board=4x4&k=4");
    await control(page, "heading", "4×4, four in a row").waitFor();
    await paste(page, own);
    await control(page, "heading", "4×4, 3 in a row").waitFor();
  }
  await visit(page, "explore?position=x../.o./...&turn=o");
  await see(page, "O to move");
  await paste(page, "xo./.../...");
  await see(page, "X wins in 5 moves");
  await control(page, "combobox", "To move").selectOption("O");
  await press(page, "Show");
  await see(page, "O to move");
  await paste(page, "o../.../...");
  await see(page, "X to move");
});

scenario(
  "records are pasted, labels name the rows, and a likely game is offered",
  async (page) => {
    await visit(page, "explore");
    await paste(page, "(;GM[4]SZ[15];B[hh];W[ii];B[hi])");
    await control(page, "heading", "Gomoku").waitFor();
    assert.equal(await control(page, "list", "Moves played").getByRole("button").count(), 3);

    await paste(page, "3 x . .\n2 . . .\n1 . . .\n  a b c");
    await cell(page, "a3, X");
    await play(page, "a1");
    await cell(page, "a1, O, last move");
    assert.equal(await text(page).inputValue(), "x../.../o..");

    await paste(page, "......./......./......./......./ooo..../xxx....");
    await press(page, "Read it as Connect Four");
    await see(page, "X wins in 1 move");

    await choose(page, "Tic-tac-toe");
    await control(page, "heading", "Tic-tac-toe").waitFor();
    await paste(page, "(1, 1) (0, 2)");
    await control(page, "combobox", "Numbers count").selectOption("From 0");
    await press(page, "Show");
    await cell(page, "c1, O, last move");
  },
  { seconds: 0.2 },
);

scenario(
  "a wide board that names no game is offered the likely one",
  async (page) => {
    for (const [side, title] of [
      [15, "Gomoku"],
      [19, "19×19, 5 in a row"],
    ]) {
      await visit(page, "explore");
      await control(page, "heading", "Tic-tac-toe").waitFor();
      const rows = ["xxxx", "oooo", ...Array(side - 2).fill("")];
      await paste(page, rows.map((row) => row.padEnd(side, ".")).join("\n"));
      await press(page, "Read it as Gomoku");
      await control(page, "heading", title).waitFor();
      await see(page, "X wins in 1 move");
      await see(page, "5 or more in a row wins.");
    }
  },
  { seconds: 0.2 },
);

scenario("a full column is named, with no advice to choose the game on show", async (page) => {
  await visit(page, "explore?board=7x6&k=4&rules=gravity");
  await paste(page, "4444444");
  await page.getByRole("alert").getByText("is full").waitFor();
  await miss(page, /Read it as|choose/i);
});

scenario("Show and a change of rule keep the moves", async (page) => {
  const moves = () => control(page, "list", "Moves played").getByRole("button").allTextContents();
  await visit(page, "explore?after=a1+b1+c3&at=2");
  await see(page, "X wins in 5 moves");
  await page.getByText("Coordinates").click();
  await control(page, "combobox", "Row 1").selectOption("At the bottom");
  await press(page, "Show");
  await cell(page, "b3, O, last move");
  assert.deepEqual(await moves(), ["a3", "b3", "c1"]);
  await choose(page, "Misère tic-tac-toe");
  await see(page, "3 in a row loses");
  assert.deepEqual(await moves(), ["a3", "b3", "c1"]);

  await choose(page, "Other…");
  await page.getByLabel("Gravity").check();
  await see(page, "The stones are kept");
  await page.getByLabel("Gravity").uncheck();
  await cell(page, "b3, O, last move");
  assert.deepEqual(await moves(), ["a3", "b3", "c1"]);
});

scenario("the reason against a draft goes when the draft changes", async (page) => {
  await visit(page, "explore?after=a1");
  await choose(page, "Other…");
  await page.getByLabel("Gravity").check();
  await see(page, "would float");
  await press(page, "a1, X");
  await press(page, "a1, O");
  await miss(page, "would float");
});

scenario("a bad link leaves nothing of the position before it", async (page) => {
  await visit(page, "explore?after=a1+b1");
  await see(page, "X wins in 5 moves");
  await visit(page, "explore?after=a1+a1");
  await see(page, "Start afresh");
  await see(page, "already taken");
  await miss(page, "X wins");
  await page.goBack();
  await see(page, "X wins in 5 moves");
});

scenario("quick presses of Back and Forward all count", async (page) => {
  await visit(page, "explore?after=a1+b2+c3+b1+b3");
  await cell(page, "b3, X, last move");
  // The presses come in one task, so no answer can arrive between them.
  const thrice = (button) => [1, 2, 3].forEach(() => button.click());
  await control(page, "button", "Back").evaluate(thrice);
  await cell(page, "b2, O, last move");
  await control(page, "button", "Forward").evaluate(thrice);
  await cell(page, "b3, X, last move");
});

serverScenario("a win whose line was cut short is drawn to its end", async (page) => {
  await page.route("**/solve", async (route) => {
    const json = await (await route.fetch()).json();
    const cut_short = json.continuation.length > 2;
    await route.fulfill({
      json: { ...json, cut_short, continuation: json.continuation.slice(0, 2) },
    });
  });
  await visit(page, "explore?board=4x3");
  await see(page, "(cut short)");
  await page.getByLabel("Draw the win as numbered stones").check();
  await page.getByRole("button", { name: "empty, step 7 by X" }).waitFor();
  await miss(page, /cut short|searching for the rest/);
});

scenario("a proven win is drawn as numbered stones", async (page) => {
  await visit(page, "explore?after=a1+b1");
  await page.getByLabel("Draw the win as numbered stones").check();
  await page.getByRole("button", { name: "empty, step 5 by X" }).waitFor();
  assert.equal(await page.locator(".step").count(), 5);
});

serverScenario(
  "a longer search adds up, stops, and its values outlast a reload",
  async (page) => {
    // The move that wins at once is proven in any time at all, and most others are not.
    await visit(page, "explore?board=15x15&k=5&after=h8+g8+i8+a1+j8+a15+k8+o1");
    await cell(page, "l8, empty, Win in 1");
    await see(page, /is proven for \d+ of 217 moves/);
    const seconds = async () =>
      Number((await page.getByText("s in all").textContent()).match(/(\d+) s in/)[1]);
    await press(page, "Search longer");
    await see(page, /Searching: [2-9] s in all/);
    await press(page, "Stop");
    await see(page, "Searched for");
    const before = await seconds();

    // From here the server proves nothing, as if it had forgotten all.
    await page.route("**/solve", async (route) => {
      const json = await (await route.fetch()).json();
      const unknown = { result: "unknown", plies: null, plies_at_most: undefined };
      const moves = json.moves.map((move) => ({ ...move, ...unknown }));
      await route.fulfill({ json: { ...json, ...unknown, moves, continuation: [] } });
    });
    await play(page, "b2");
    await see(page, "No result is proven yet.");
    await press(page, "Back");
    await cell(page, "l8, empty, Win in 1");
    await press(page, "Search longer");
    await page.waitForResponse("**/solve");
    await page.waitForRequest("**/solve");
    await press(page, "Stop");
    await cell(page, "l8, empty, Win in 1");
    await see(page, "X wins in 1 move");
    assert.ok((await seconds()) >= before);
    await page.reload();
    await cell(page, "l8, empty, Win in 1");
    assert.ok((await seconds()) >= before);
    await page.unrouteAll({ behavior: "ignoreErrors" });
  },
  { seconds: 0.2 },
);

serverScenario("a solve or a step that fails says so, and is tried again", async (page) => {
  await spoil(page, "solve", refused);
  await visit(page, "explore");
  await see(page, "Too many searches");
  await see(page, "Not solved");
  await press(page, "Try again");
  await see(page, "Perfect play:");
  await spoil(page, "board", dropped);
  await play(page, "a1");
  await press(page, "Try again");
  await cell(page, "a1, X, last move");
});

scenario(
  "on a phone Show brings the board into view",
  async (page) => {
    await visit(page, "explore");
    await paste(page, "x../.../...");
    await cell(page, "b2, empty, Draw");
    const { y, height } = await control(page, "grid", "Board").boundingBox();
    assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `${y} + ${height}`);
  },
  PHONE,
);
