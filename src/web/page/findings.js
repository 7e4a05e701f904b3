// What has been proven about the positions that this tab has shown. It only ever grows, and
// outlasts a reload.

/** @import {Board, Move, Solution, Value} from "./api.js" */

/** @typedef {{solution?: Solution, seconds: number}} Findings */

const MOST_KEPT = 500;

/** The one shown longest ago comes first. @type {Map<string, Findings>} */
const kept = restore();
addEventListener("pagehide", store);
// A tab in the background may be discarded with no further event.
document.addEventListener("visibilitychange", store);

function restore() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem("findings") ?? "[]"));
  } catch {
    return new Map();
  }
}

/** Stores as many of the latest as fit. */
function store() {
  for (let count = kept.size; count > 0; count >>= 1) {
    try {
      return sessionStorage.setItem("findings", JSON.stringify([...kept].slice(-count)));
    } catch {
      continue;
    }
  }
}

/** @param {Board} board @returns {Findings} */
export function findingsOf({ k, rules, position, turn, rows_from }) {
  const key = JSON.stringify([k, rules, position, turn, rows_from]);
  const findings = kept.get(key) ?? { seconds: 0 };
  kept.delete(key);
  kept.set(key, findings);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value ?? "");
  return findings;
}

/** @param {Findings} findings @param {Solution} solution */
export function learn(findings, solution) {
  const known = findings.solution ?? solution;
  const earlier = new Map(known.moves.map((move) => [move.cell, move]));
  const moves = solution.moves.map((move) => sharper(move, earlier.get(move.cell) ?? move));
  const longer = solution.continuation.length >= known.continuation.length;
  const best = longer ? sharper(solution, known) : sharper(known, solution);
  // An earlier search may have proven more, as before a restart of the server.
  const open = new Set(
    moves.filter((m) => m.result === "unknown" || m.result === "draw").map(({ cell }) => cell),
  );
  const candidates = best.candidates?.filter(({ cell }) => open.has(cell));
  findings.solution = { ...best, moves, candidates };
}

/**
 * Lengthens the line of perfect play by the solution of the position at its end.
 * @param {Findings} findings @param {Move[]} line @param {Solution} rest
 * @returns {boolean} Whether it grew.
 */
export function extend(findings, line, { continuation, cut_short, plies }) {
  const known = findings.solution;
  if (known?.continuation !== line || continuation.length === 0) return false;
  // Where the distance is known, a slower win is not perfect play.
  if (known.plies && plies !== known.plies - line.length) return false;
  findings.solution = { ...known, continuation: [...line, ...continuation], cut_short };
  return true;
}

/** How much of a solution is proven, or nothing if all of it is. @param {Solution} solution */
export function provenPart(solution) {
  const { moves } = solution;
  const solved = moves.filter(({ result }) => result !== "unknown").length;
  const timed = moves.filter((move) => doubt(move) === 0).length;
  if (solved < moves.length) return `The result is proven for ${solved} of ${moves.length} moves`;
  if (timed === moves.length && doubt(solution) === 0) return undefined;
  return `The distance is proven for ${timed} of ${moves.length} moves`;
}

/** The value that says more, or else the first. @type {<T extends Value>(a: T, b: T) => T} */
const sharper = (a, b) => (doubt(b) < doubt(a) ? b : a);

/** @param {Value} value */
const doubt = ({ result, plies_at_most: bound }) =>
  result === "unknown" ? Infinity : (bound ?? 0);
