// What the explorer shows, and its address.

/** @import {Board, Setup} from "./api.js" */
import * as api from "./api.js";
import { linkTo, readSetup } from "./links.js";
import { kindOf } from "./words.js";

/**
 * @typedef {object} Place
 * @property {Setup} start
 * @property {string[]} line The moves from the start.
 * @property {number} at How many of them are on the board.
 * @property {string} [draft] Stones placed by hand, which need not be legal. The start is empty.
 */

/** A board's start, in its shortest form, and its moves. @param {Board} board @returns {Place} */
export function placeOf(board) {
  const { position, turn, after } = board.history;
  const start = {
    ...kindOf(board),
    rows_from: board.rows_from,
    position: hasStones(position) ? position : undefined,
    turn: turn === "o" ? "o" : undefined,
  };
  return { start, line: after.map(({ name }) => name), at: after.length };
}

/** @param {Board} board @param {string} [draft] @returns {Place} */
export function draftOf(board, draft = board.position) {
  const turn = board.turn === "o" && isTurnOpen(board) ? "o" : undefined;
  return { start: { ...kindOf(board), rows_from: board.rows_from, turn }, line: [], at: 0, draft };
}

/** @param {URLSearchParams} query @param {AbortSignal} signal @returns {Promise<Place>} */
export async function readPlace(query, signal) {
  const board = await api.board(readSetup(query), signal);
  const [place, draft] = [placeOf(board), query.get("draft")];
  const at = Number.parseInt(query.get("at") ?? "");
  if (draft !== null) return draftOf(board, draft);
  return at >= 0 ? { ...place, at: Math.min(at, place.at) } : place;
}

/** @param {Place} place */
export const addressOf = ({ start, line, at, draft }) =>
  linkTo("explore", { ...start, after: line }, { at: at < line.length ? at : undefined, draft });

/** The request for a place's position. @param {Place} place @returns {Setup} */
export const setupOf = ({ start, line, at }) => ({ ...start, after: line.slice(0, at) });

/** The board with other stones on it. @param {Board} board @param {string} draft @returns {Board} */
export function withStones(board, draft) {
  const marks = draft.match(/[xo.]/g) ?? [];
  const cells = board.cells.map((cell, index) => {
    const stone = /** @type {const} */ (["x", "o"]).find((side) => side === marks[index]);
    return { ...cell, stone: stone ?? null };
  });
  let next = 0;
  const position = board.position.replace(/[xo.]/g, () => cells[next++].stone ?? ".");
  return { ...board, cells, position };
}

/** @param {string} position */
export const hasStones = (position) => /[xo]/.test(position);

/** Whether the stones leave open who moves. @param {Board} board */
export const isTurnOpen = ({ cells }) => cells.filter(({ stone }) => stone).length % 2 === 0;

/**
 * A board's place. If it has the stones of an earlier place, it keeps that one's moves, as far as
 * they are legal in its game.
 * @param {Board} board @param {{place: Place, board: Board} | undefined} earlier
 * @param {AbortSignal} signal @returns {Promise<Place>}
 */
export async function placeWithMoves(board, earlier, signal) {
  const isSame = (/** @type {Board} */ other) =>
    other.position === board.position && other.turn === board.turn;
  if (!earlier || !isSame(earlier.board) || board.history.after.length > 0) return placeOf(board);
  const { start, line, at } = earlier.place;
  // The rows may now be counted from the other end.
  const names = new Map(earlier.board.cells.map(({ name }, i) => [name, board.cells[i].name]));
  const replay = async (/** @type {number} */ count) => {
    const after = line.slice(0, count).map((name) => names.get(name) ?? name);
    const setup = { ...start, ...kindOf(board), rows_from: board.rows_from, after };
    return api.board(setup, signal).catch((error) => {
      if (!api.isRefusal(error, 400)) throw error;
    });
  };
  const reached = await replay(at);
  if (!reached || !isSame(reached)) return placeOf(board);
  return { ...placeOf((at < line.length && (await replay(line.length))) || reached), at };
}
