// What is likely where nothing is proven: candidates, and a chart of who stands better.

/** @import {Candidate, Estimated, Review, Solution, Side, Value} from "./api.js" */
import { box, button, element, note } from "./dom.js";
import { outcomeText } from "./words.js";

/** More moves than this are counted, and not named. */
const MOST_NAMED = 8;
const LONGEST_LINE = 8;

/** An estimate is never shown as certain. @param {number} chance */
export const percent = (chance) => `${Math.min(Math.max(Math.round(100 * chance), 1), 99)}%`;

/** @param {Candidate[]} candidates */
export const chancesText = (candidates) =>
  `Estimated chances: ${candidates.map((c) => `${c.name} ${percent(c.chance)}`).join(", ")}.`;

/** X's expected score, with a half for a draw. @param {Value & Estimated} value */
function scoreOf({ result, estimate }) {
  if (result !== "unknown") return { x: 1, draw: 0.5, o: 0 }[result];
  return estimate ? estimate.x + estimate.draw / 2 : 0.5;
}

/** As in "X about 63%". @param {Value & Estimated} value */
export function leadText(value) {
  const score = scoreOf(value);
  return `${score >= 0.5 ? "X" : "O"} about ${percent(Math.max(score, 1 - score))}`;
}

/** What is proven of the moves of an unknown position. @param {Solution} solution @param {Side} turn */
export function unrefutedText({ moves }, turn) {
  const open = moves.filter(({ result }) => [turn, "draw", "unknown"].includes(result));
  if (open.length === moves.length) return "No result is proven yet.";
  if (open.length > MOST_NAMED) {
    return `Proven to lose: ${moves.length - open.length} of the ${moves.length} moves.`;
  }
  const names = new Intl.ListFormat("en-GB").format(open.map(({ name }) => name));
  return `Only ${names} ${open.length === 1 ? "is" : "are"} not proven to lose.`;
}

/** @param {Solution} solution @param {(name: string) => unknown} play */
export function candidateList({ candidates }, play) {
  if (!candidates) return [];
  const rows = candidates.map(({ name, chance, line }) => {
    const rest = line.slice(1, LONGEST_LINE).map((move) => move.name);
    return element(
      "li",
      {},
      button(name, () => play(name), { class: "plain" }),
      element("b", {}, percent(chance)),
      element("small", {}, rest.join(" ")),
    );
  });
  return [
    note("Likely best, with the mover’s chance. These are estimates, not proofs."),
    element("ol", { class: "candidates", "aria-label": "Candidates" }, ...rows),
  ];
}

/** A bar for each position, which rises for X and hangs for O. @param {Review} review */
export function leadChart({ start, moves }) {
  const bars = [start, ...moves].map((value, number) => {
    const { result } = value;
    const words = result === "unknown" ? leadText(value) : `${outcomeText(result)}, proven`;
    const title = `${number === 0 ? "At the start" : `After move ${number}`}: ${words}`;
    const lead = 2 * scoreOf(value) - 1;
    const side = result === "draw" ? "draw" : lead >= 0 ? "x" : "o";
    const bar = element("i", { class: result === "unknown" ? `${side} estimated` : side });
    bar.style.setProperty("--lead", String(Math.abs(lead)));
    return element("span", { title }, bar);
  });
  const label = { class: "lead", role: "img", "aria-label": "Who stands better, move by move" };
  return box(
    "figure",
    element("div", label, ...bars),
    note("X leads above the line, and O below. Solid bars are proven; pale ones are estimates."),
  );
}
