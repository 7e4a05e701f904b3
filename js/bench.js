// Times the package beside one native thread, on files of positions, and compares their results.
//
//     node js/bench.js target/release/linesum POSITIONS.jsonl...

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { configure, solve } from "linesum";

const SECONDS_EACH = 10;
const KEYS = ["game", "board", "k", "rules", "position", "turn", "after"];
const [program, ...files] = process.argv.slice(2);
const parse = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const proven = (answers) => answers.filter(({ result }) => result !== "unknown").length;

async function timed(work) {
  const start = performance.now();
  return { answers: await work(), seconds: (performance.now() - start) / 1000 };
}

console.log(
  "| Positions | Native | Proven | Node.js | Proven | Ratio |\n|---|--:|--:|--:|--:|--:|",
);
for (const file of files) {
  const lines = parse(readFileSync(file, "utf8"));
  const requests = lines.map((line) => Object.fromEntries(KEYS.map((key) => [key, line[key]])));
  // A file that gives the lengths of its wins asks for them.
  const distance = "plies" in lines[0] ? "exact" : "off";
  const options = `--threads 1 --time-limit ${SECONDS_EACH} --distance ${distance}`;
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const native = await timed(() => {
    const command = `solve --batch - --json ${options}`.split(" ");
    try {
      return parse(execFileSync(program, command, { input, encoding: "utf8", maxBuffer: 2 ** 30 }));
    } catch (error) {
      // Status 3 says that some stay unknown.
      if (error.status !== 3) throw error;
      return parse(error.stdout);
    }
  });
  configure();
  const ours = await timed(() =>
    Promise.all(
      requests.map((request) => solve({ ...request, distance, time_limit: SECONDS_EACH })),
    ),
  );
  ours.answers.forEach(({ result }, index) => {
    const other = native.answers[index].result;
    assert.ok(result === other || [result, other].includes("unknown"), `line ${index + 1}`);
  });
  const figures = [native, ours].map(
    (run) => `${run.seconds.toFixed(2)} s | ${proven(run.answers)}`,
  );
  const ratio = (ours.seconds / native.seconds).toFixed(1);
  console.log(`| ${basename(file)} | ${figures.join(" | ")} | ${ratio} |`);
}
