// The routes and the objects that they return. docs/reference/web-api.md is the reference.

import { send } from "./transport.js";

/**
 * @typedef {{method: string, path: string, body?: object, signal?: AbortSignal,
 *   idempotencyKey?: string}} Call What a transport sends. The path follows `/api/`.
 * @typedef {{status: number, answer: any}} Reply
 * @typedef {"x" | "o"} Side
 * @typedef {Side | "draw"} Outcome
 * @typedef {{board: string, k: number, rules: string[]}} Kind A board, a line length and rules.
 * @typedef {{turn?: string, rows_from?: string, count_from?: number}} Conventions
 * @typedef {Partial<Kind> & Conventions &
 *   {game?: string, position?: string, after?: string[]}} Setup
 * @typedef {{needs?: string, likely_game?: string}} Remedy
 * @typedef {Remedy & {text: string}} Note
 * @typedef {{name: string, cell: number}} Move
 * @typedef {{result: Outcome | "unknown", plies: number | null, plies_at_most?: number}} Value
 * @typedef {"overline" | "double_four" | "double_three"} Foul
 * @typedef {{name: string, stone: Side | null, playable: boolean, foul?: Foul}} Cell
 * @typedef {{cells: number[], sum: number, complete: boolean}} Line
 * @typedef {Kind & {position: string, turn: Side, over: boolean, outcome: Outcome | null,
 *   rows_from?: string, foul?: Foul, cells: Cell[], lines: Line[]}} Drawing
 * @typedef {Drawing & {history: {position: string, turn: Side, after: Move[]},
 *   notes: Note[]}} Board
 * @typedef {Move & {chance: number, line: Move[]}} Candidate
 * @typedef {{candidates?: Candidate[], estimate?: Record<Outcome, number>}} Estimated
 * @typedef {Value & Estimated & {best: Move | null, continuation: Move[], cut_short: boolean,
 *   moves: (Move & Value)[]}} Solution
 * @typedef {{won: number, drawn: number, lost: number, unfinished: number}} Tally
 * @typedef {{id: number, name: string, record: Tally}} Player
 * @typedef {Kind & {id: number, player: {id: number, name: string} | null, side: Side,
 *   level: string, outcome: Outcome | null, resigned: boolean, moves_played: number,
 *   revision: number, updated: string}} Summary
 * @typedef {Move & {side: Side, proven: boolean | null}} Played
 * @typedef {Summary & Drawing & {moves: Played[]}} Game
 * @typedef {{kind: string, lines: number[][], text: string}} Reason
 * @typedef {Move & Value & Estimated & {proven: boolean, reason: Reason | null,
 *   continuation: Move[]}} Hint
 * @typedef {Move & Value & Estimated & {side: Side, best: Move[],
 *   grade: "best" | "inexact" | "blunder" | "unknown",
 *   keeps_result?: boolean, longer_defence?: Move, reason?: Reason, refutation?: Move[]}} Graded
 * @typedef {Kind & {position: string, turn: Side, plies: number, continuation: Move[],
 *   forcing: boolean, history: Move[]}} Puzzle
 * @typedef {{right: boolean, text: string, replies: Move[], plies: number | null,
 *   lines: number[][]}} Verdict
 * @typedef {{start: Value & Estimated, summary: string[], moves: Graded[]}} Review
 * @typedef {{total: number, by_result: Record<Outcome, number> | null}} Positions
 * @typedef {{positions: Positions, positions_up_to_symmetry: Positions,
 *   games: Record<Outcome | "total", string>, random_play: Record<Outcome, number> | null}} Counts
 * @typedef {Record<"value" | "low" | "high", number | string>} Interval
 * @typedef {Record<"positions" | "games" | "random_length", Interval>} Sampled
 * @typedef {Sampled & {random_play: Record<Outcome, Interval>,
 *   by_ply: (Sampled & {ply: number, by_result: Record<Outcome, Interval> | null})[]}} Estimates
 * @typedef {Kind & Value & {[Key in keyof Counts]: Counts[Key] | null} & {csv: string,
 *   perfect_games: string | null, random_length: number | null,
 *   by_ply: (Counts & {ply: number})[], estimates: Estimates | null}} Stats
 */

/** A request that failed, with the reason. The status is 0 if no answer came. */
export class Refusal extends Error {
  /** @param {number} status @param {string} reason @param {Remedy} remedy */
  constructor(status, reason, remedy = {}) {
    super(reason.replace(/`([^`]*)`/g, "“$1”"));
    this.status = status;
    this.remedy = remedy;
  }
}

/** @param {unknown} error @param {number} status @returns {error is Refusal} */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {AbortSignal} [signal] Aborting also stops the search.
 * @param {string} [idempotencyKey]
 * @returns {Promise<any>}
 */
async function call(method, path, body, signal, idempotencyKey) {
  const { status, answer } = await send({ method, path, body, signal, idempotencyKey });
  signal?.throwIfAborted();
  if (status < 200 || status > 299) throw new Refusal(status, answer.error, answer);
  return answer;
}

/** @type {(setup: Setup, signal: AbortSignal) => Promise<Board>} */
export const board = (setup, signal) => call("POST", "board", setup, signal);

/** @type {(paste: Kind & Conventions & {text: string}, signal: AbortSignal) => Promise<Board>} */
export const read = (paste, signal) => call("POST", "read", paste, signal);

/**
 * Without `all_moves` the answer has no `moves`.
 * @type {(question: Setup & {time_limit: number, distance?: string, all_moves?: boolean},
 *   signal: AbortSignal) => Promise<Solution>}
 */
export const solve = (question, signal) => call("POST", "solve", question, signal);

/** @type {(kind: Kind, signal: AbortSignal) => Promise<Stats>} */
export const stats = (kind, signal) => call("POST", "stats", { ...kind, csv: true }, signal);

/**
 * @type {(wanted: Kind & {plies?: number, seed?: number, count: number, time_limit?: number},
 *   signal: AbortSignal) => Promise<{puzzles: Puzzle[], shortfall: string | null}>}
 */
export const puzzles = (wanted, signal) => call("POST", "puzzles", wanted, signal);

/** @type {(move: Setup & {plies: number}, signal: AbortSignal) => Promise<Verdict>} */
export const attempt = (move, signal) => call("POST", "attempt", move, signal);

/** @type {(answer: object, signal: AbortSignal) => Promise<{svg: string}>} */
export const picture = (answer, signal) => call("POST", "picture", answer, signal);

/** @type {(signal: AbortSignal) => Promise<{players: Player[]}>} */
export const players = (signal) => call("GET", "players", undefined, signal);

/** @type {(name: string) => Promise<Player>} */
export const addPlayer = (name) => call("POST", "players", { name });

/** @type {(id: number, name: string) => Promise<Player>} */
export const renamePlayer = (id, name) => call("PATCH", `players/${id}`, { name });

/** @type {(id: number) => Promise<null>} */
export const removePlayer = (id) => call("DELETE", `players/${id}`);

/**
 * @type {(filter: Record<string, string>, signal: AbortSignal) =>
 *   Promise<{games: Summary[], more: boolean}>}
 */
export const games = (filter, signal) =>
  call("GET", `games?${new URLSearchParams(filter)}`, undefined, signal);

/**
 * A function that starts a game. Asked for the same game again, as after a lost answer, it gets
 * the one that the first request started.
 * @returns {(game: Kind & {player: number | null, side: string, level: string, move?: number}) =>
 *   Promise<Game>}
 */
export function gameStarter() {
  let last = { wanted: "", key: "" };
  return (game) => {
    const wanted = JSON.stringify(game);
    if (wanted !== last.wanted)
      last = { wanted, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    return call("POST", "games", game, undefined, last.key);
  };
}

/** A game that is already gone counts as removed. @type {(id: number) => Promise<unknown>} */
export const removeGame = (id) => call("DELETE", `games/${id}`).catch(ignoreMissing);

/** @type {(id: number, signal: AbortSignal) => Promise<Game>} */
export const game = (id, signal) => call("GET", `games/${id}`, undefined, signal);

/** @type {(game: Game, move: number, signal: AbortSignal) => Promise<Game>} */
export const move = ({ id, revision }, move, signal) =>
  call("POST", `games/${id}/move`, { revision, move }, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Game>} */
export const reply = ({ id, revision }, signal) =>
  call("POST", `games/${id}/reply`, { revision }, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Game>} */
export const undo = ({ id, revision }, signal) =>
  call("POST", `games/${id}/undo`, { revision }, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Game>} */
export const resign = ({ id, revision }, signal) =>
  call("POST", `games/${id}/resign`, { revision }, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Hint>} */
export const hint = ({ id, revision }, signal) =>
  call("POST", `games/${id}/hint`, { revision }, signal);

/** @type {(game: Game, seconds: number | undefined, signal: AbortSignal) => Promise<Review>} */
export const review = ({ id }, seconds, signal) =>
  call("POST", `games/${id}/review`, { time_limit: seconds }, signal);

/** @type {(game: Game, signal: AbortSignal) => Promise<Review | undefined>} */
export const keptReview = ({ id }, signal) =>
  call("GET", `games/${id}/review`, undefined, signal).catch(ignoreMissing);

/** @param {unknown} error */
function ignoreMissing(error) {
  if (!isRefusal(error, 404)) throw error;
}
