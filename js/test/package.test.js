// The package as it is installed, beside the native program that $LINESUM names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as linesum from "linesum";

const { board, configure, picture, puzzles, reply, review, solve, stats } = linesum;
const HARD = { board: "9x7", k: 4, rules: ["gravity"] };

function native(command, lines = []) {
  const input = lines.map((line) => JSON.stringify(line)).join("\n");
  const text = execFileSync(process.env.LINESUM, command.split(" "), { input, encoding: "utf8" });
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Seeded positions with this many empty cells, or with more if play would end sooner. */
async function positions(game, empty, count) {
  let state = 1;
  const pick = (list) => list[(state = (state * 48271) % 2147483647) % list.length];
  const found = [];
  while (found.length < count) {
    let now = await board(game);
    for (let tries = 0; tries < 400 && now.position.split(".").length - 1 > empty; tries++) {
      const { name } = pick(now.cells.filter(({ playable }) => playable));
      const next = await board({ ...game, position: now.position, turn: now.turn, after: [name] });
      if (!next.over) now = next;
    }
    found.push({ ...game, position: now.position, turn: now.turn });
  }
  return found;
}

const proven = ({ position, turn, result, plies, moves, scores, forbidden }) => ({
  ...{ position, turn, result, plies, scores, forbidden },
  moves: moves.map(({ cell, result, plies }) => [cell, result, plies]).sort(),
});

for (const [size, k, rules, empty] of [
  ["4x3", 3, [], 10],
  ["5x5", 4, [], 14],
  ["4x4", 3, ["misere"], 11],
  ["4x4", 4, ["torus"], 12],
  ["7x6", 4, ["gravity"], 22],
  ["4x4x4", 4, ["gravity"], 24],
  ["5x4", 4, ["gravity", "misere", "torus"], 14],
  ["6x4", 3, ["exact"], 14],
  ["6x5", 4, ["caro", "exact"], 13],
  ["7x7", 5, ["renju"], 13],
  ["10x9", 6, [], 12],
  ["15x15", 7, ["caro"], 10],
]) {
  test(`${size}, k ${k} ${rules.join(" ")}: every move has its native value`, async () => {
    const asked = await positions({ board: size, k, rules }, empty, 6);
    const wanted = native("solve --batch - --json --all-moves --distance exact", asked);
    for (const [index, position] of asked.entries()) {
      const answer = await solve({ ...position, all_moves: true, distance: "exact" });
      assert.deepEqual(proven(answer), proven(wanted[index]));
    }
  });
}

test("the threat search wins the native program's puzzles", async () => {
  for (const game of ["gomoku", "gomoku-standard", "caro", "renju"]) {
    for (const puzzle of native(`puzzles --game ${game} --plies 7 --count 2 --json`)) {
      const { position, turn } = puzzle;
      const answer = await solve({ game, position, turn, distance: "exact" });
      assert.deepEqual([answer.result, answer.plies, answer.best], [turn, 7, puzzle.best]);
    }
  }
});

test("built-in data answers at once", async () => {
  assert.deepEqual(
    (await solve({ game: "connect4", all_moves: true })).scores,
    [-2, -1, 0, 1, 0, -1, -2],
  );
  for (const game of ["qubic", "gomoku"]) {
    const { result, proven } = await reply({ game });
    assert.deepEqual([result, proven], ["x", true], game);
  }
});

test("statistics, reviews, puzzles and pictures", async () => {
  for (const [request, options] of [
    [{ board: "4x3" }, "-b 4x3"],
    [{ board: "4x4", rules: ["gravity"] }, "-b 4x4 --gravity"],
  ]) {
    const counts = ({ positions, games, perfect_games }) => ({ positions, games, perfect_games });
    assert.deepEqual(counts(await stats(request)), counts(native(`stats ${options} --json`)[0]));
  }
  const { value } = (await stats({ game: "connect4", time_limit: 1 })).estimates.positions;
  assert.ok(Math.abs(value / 4_531_985_219_092 - 1) < 0.2, value);
  const reviewed = await review({ after: "b2 b1 a1 c3" });
  assert.equal(reviewed.first_blunder, 2);
  assert.match((await picture(reviewed)).svg, /^<svg/);
  const made = (await puzzles({ game: "connect4", plies: 5, count: 3 })).puzzles;
  const solved = native("solve --batch - --json", made);
  assert.deepEqual(
    solved.map(({ plies, best }) => [plies, best]),
    made.map(({ best }) => [5, best]),
  );
  assert.equal(await reply({ after: "a1 a2 b1 b2 c1" }), null);
});

test("a bad request is refused with its reason, and harms no other", async () => {
  const [bad, good] = [solve({ after: "b2 b2" }), solve()];
  await assert.rejects(
    bad,
    (error) => error instanceof linesum.RequestError && /already taken/.test(error.message),
  );
  assert.equal((await good).result, "draw");
  configure({ memory: "1M" });
  await assert.rejects(solve(), /from 192M to 2G/);
  configure();
});

test("a search reports progress and stops on a signal, and those behind it go on", async () => {
  const [stop, seen] = [new AbortController(), []];
  const onProgress = ({ nodes }) => seen.push(nodes) === 3 && stop.abort(new Error("enough"));
  const calls = [
    solve(HARD, { signal: stop.signal, onProgress }),
    solve(HARD, { signal: stop.signal }),
  ];
  const behind = solve({ after: "b2 b1" });
  await Promise.all(calls.map((call) => assert.rejects(call, /enough/)));
  assert.ok(seen[0] < seen[2], seen.join());
  assert.equal((await behind).result, "x");
});

test("a search keeps within its memory", async () => {
  configure({ memory: "224M" });
  const stop = new AbortController();
  let most = 0;
  const onProgress = ({ nodes, bytes }) => {
    most = bytes;
    if (nodes > 20e6) stop.abort();
  };
  await assert.rejects(solve(HARD, { signal: stop.signal, onProgress }), { name: "AbortError" });
  assert.ok(150 * 2 ** 20 < most && most <= 224 * 2 ** 20, String(most));
});
