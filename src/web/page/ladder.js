// Which puzzle comes next: a longer one after a solution at the first try, and else a shorter.

/** @import {Kind, Puzzle} from "./api.js" */
import * as api from "./api.js";
import { gameName } from "./words.js";

/** How long to look for a puzzle of one length before trying a shorter. */
const SECONDS = 5;
/** How many seeds may give a puzzle that has been seen before it comes again. */
const TRIES = 4;
/** No board has more cells. */
const MOST_PLIES = 512;

export const FIRST_PLIES = 3;

export const newSeed = () => Math.floor(Math.random() * 1e6);

export class Ladder {
  kind;
  /** No puzzle was found of this length, so longer ones are not sought either. */
  #ceiling = Infinity;
  /** @type {Set<string>} */
  #seen = new Set();
  tried = 0;
  /** How many of those were solved at the first try. */
  clean = 0;

  /** @param {Kind} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /** @param {Puzzle} last @param {boolean | undefined} passed Nothing, if it was skipped. */
  nextPlies({ plies }, passed) {
    if (passed === undefined) return plies;
    if (passed) return plies + 2;
    return plies - 2 < FIRST_PLIES ? plies : plies - 2;
  }

  /**
   * A puzzle of this length, or of one ply more where the rules need that, or else a shorter one.
   * @param {number} wanted @param {number} seed @param {AbortSignal} signal
   * @returns {Promise<{puzzle: Puzzle, seed: number}>}
   */
  async find(wanted, seed, signal) {
    const cells = this.kind.board.split("x").reduce((count, side) => count * Number(side), 1);
    const parity = this.kind.rules.includes("misere") ? 0 : 1;
    const longest = Math.min(wanted, cells, MOST_PLIES);
    for (let plies = longest + ((longest + parity) % 2); plies > 0; plies -= 2) {
      if (plies > cells || plies >= this.#ceiling) continue;
      const found = await this.#ofLength(plies, seed, signal);
      if (found) return found;
      this.#ceiling = plies;
    }
    this.#ceiling = Infinity;
    throw new Error(`no puzzle of ${gameName(this.kind)} was found in time`);
  }

  /** @param {number} plies @param {number} first @param {AbortSignal} signal */
  async #ofLength(plies, first, signal) {
    let found;
    for (let seed = first; seed < first + TRIES; seed++) {
      const wanted = { ...this.kind, plies, seed, count: 1, time_limit: SECONDS };
      const [puzzle] = (await api.puzzles(wanted, signal)).puzzles;
      if (!puzzle) break;
      found = { puzzle, seed };
      if (!this.#seen.has(puzzle.position)) break;
    }
    if (found) this.#seen.add(found.puzzle.position);
    return found;
  }
}
