// A game's moves as a list, and graded once it is over.

/** @import {Board, Game, Graded, Move, Review} from "./api.js" */
/** @import {Marks} from "./board.js" */
import * as api from "./api.js";
import { Message, announce, box, button, card, element, fill, latestOnly, note } from "./dom.js";
import { leadChart, leadText, percent } from "./estimates.js";
import { linkTo } from "./links.js";
import { Download } from "./pictures.js";
import { Search } from "./search.js";
import { gradeLegend, gradeTag } from "./grades.js";
import { kindOf, valueText } from "./words.js";

/** @typedef {{board: Board, marks: Marks, cell: number, text: string}} Moment Just after a mistake. */

/** On a large board dozens of moves can be equally good. */
const MOST_NAMED = 4;
/** A drawn game fills the board, so only this much of its line is shown. */
const MOST_DRAWING_MOVES = 9;
/** The first grades come after this long. The rest take as long as the server allows. */
const FIRST_SECONDS = 1;

/** @param {Game} game @param {number} [at] */
export const exploreLink = (game, at) =>
  linkTo("explore", { ...kindOf(game), after: game.moves.map(({ name }) => name) }, { at });

export class ReviewPanel {
  element = box("history");
  /** @type {Game | undefined} */
  #game;
  /** @type {Review | undefined} */
  #review;
  #tally = { seconds: 0 };
  #signal;
  #latestMoment;
  #showMoment;
  #download;
  #problem = new Message();
  #verdict = note();
  #chart = box("likely");
  #list = box("stack");
  #rows = element("ol", { class: "rows review" });
  #search = new Search(
    () => this.#attempt((game) => this.#searchLonger(game)),
    () => ({ ...this.#tally, proven: this.#review && gradedPart(this.#review) }),
  );

  /** @param {AbortSignal} signal @param {(moment: Moment) => void} showMoment */
  constructor(signal, showMoment) {
    this.#signal = signal;
    this.#latestMoment = latestOnly(signal);
    this.#showMoment = showMoment;
    this.#download = new Download("Download picture", "review", () => this.#review ?? {}, signal);
    this.#download.button.hidden = true;
  }

  /** @param {Game} game */
  show(game) {
    if (this.#game?.over) return;
    this.#game = game;
    if (game.moves.length === 0) return fill(this.element);
    fill(this.#list, ...moveList(game));
    if (!game.over) return fill(this.element, card("Moves", this.#list));
    const parts = [
      this.#verdict,
      this.#chart,
      this.#problem.element,
      this.#search.note,
      this.#download.problem.element,
      box("buttons", this.#search.button, this.#download.button),
    ];
    fill(this.element, card("Review", ...parts, this.#list, gradeLegend()));
    this.#search.draw();
    this.#attempt((game) => this.#open(game));
  }

  /** @param {(game: Game) => Promise<unknown>} work @returns {Promise<void>} */
  #attempt(work) {
    return this.#problem.guard(
      async () => this.#game && work(this.#game),
      () => this.#attempt(work),
    );
  }

  /** A review that the server has kept is shown as it is, with no new search. @param {Game} game */
  async #open(game) {
    fill(this.#verdict, "Reviewing…");
    try {
      const kept = await api.keptReview(game, this.#signal);
      this.#draw(game, kept ?? (await api.review(game, FIRST_SECONDS, this.#signal)));
      if (!kept && this.#review && gradedPart(this.#review))
        this.#attempt(() => this.#searchLonger(game));
    } finally {
      if (!this.#review) fill(this.#verdict, "The game is not reviewed.");
    }
  }

  /** @param {Game} game */
  async #searchLonger(game) {
    const ask = async (/** @type {AbortSignal} */ signal) =>
      this.#draw(game, await api.review(game, undefined, signal));
    const isStopped = await this.#search.run(this.#tally, this.#signal, ask);
    // The server keeps what a stopped search has proven.
    if (isStopped) this.#draw(game, await api.review(game, 0, this.#signal));
  }

  /** @param {Game} game @param {Review} review */
  #draw(game, review) {
    this.#review = review;
    this.#download.button.hidden = false;
    fill(this.#verdict, review.summary.join(" "));
    fill(this.#chart, leadChart(review));
    const rows = review.moves.map((move, ply) => {
      const show = () => this.#attempt(() => this.#explain(game, move, ply));
      const label = { class: "plain", "aria-label": `Show why, for move ${ply + 1}` };
      const why =
        move.reason &&
        element("small", {}, `It ${move.reason.text}. `, button("Show why", show, label));
      return element("li", {}, rowLink(game, move, ply), why);
    });
    fill(this.#rows, ...rows);
    if (!this.#rows.isConnected) fill(this.#list, this.#rows);
    this.#search.draw();
    announce(`Review: ${this.#verdict.textContent}`);
  }

  /** @param {Game} game @param {Graded} move @param {number} ply */
  async #explain(game, move, ply) {
    const [{ name, cell, side, reason }, signal] = [move, this.#latestMoment()];
    const after = game.moves.slice(0, ply + 1).map(({ name }) => name);
    const board = await api.board({ ...kindOf(game), after }, signal);
    const { line, source = "" } = await sequel(game, move, board, signal);
    const win = move.result === "draw" ? line.slice(0, MOST_DRAWING_MOVES) : line;
    const text = `Move ${ply + 1}: ${side.toUpperCase()}’s ${name} ${reason?.text}.${source}`;
    this.#showMoment({ board, marks: { last: name, stakes: reason?.lines, win }, cell, text });
  }
}

/**
 * The moves to draw after a mistake: its refutation or, if the review had no time for one, the
 * best line there is.
 * @param {Game} game @param {Graded} move @param {Board} board The position after it.
 * @param {AbortSignal} signal @returns {Promise<{line: Move[], source?: string}>}
 */
async function sequel(game, { reason, refutation = [] }, board, signal) {
  if (refutation.length > 0 || reason?.lines.length) return { line: refutation };
  const after = board.history.after.map(({ name }) => name);
  const played = game.moves.slice(after.length);
  if (played.length > 0) return { line: played, source: " The numbers show how the game went on." };
  // The server cuts this down to its own limit.
  const solution = await api.solve({ ...kindOf(game), after, time_limit: 1e6 }, signal);
  return { line: solution.continuation };
}

/** @param {Game} game */
function moveList({ moves }) {
  const items = moves.map(({ name, side, proven }) =>
    element("li", { class: "move", "data-stone": side }, name, proven === false && "*"),
  );
  const unproven = moves.some(({ proven }) => proven === false);
  return [
    element("ol", { class: "chips" }, ...items),
    unproven && note("* Not proven to be best."),
  ];
}

/** How much of a review is graded, or nothing if all of it is. @param {Review} review */
function gradedPart({ moves }) {
  const graded = moves.filter(({ grade }) => grade !== "unknown").length;
  return graded < moves.length ? `${graded} of ${moves.length} moves are fully graded` : undefined;
}

/** @param {Game} game @param {Graded} move @param {number} ply */
function rowLink(game, move, ply) {
  const isOutdone = move.grade === "inexact" || move.reason;
  const longer = move.longer_defence && move.best.length === 0 ? [move.longer_defence] : move.best;
  const better = isOutdone ? longer.map(({ name }) => name) : [];
  const first = move.grade === "unknown" && !move.keeps_result && move.candidates?.[0];
  const chance = first && (first.chance === 1 ? "wins" : `looks better, ${percent(first.chance)}`);
  const likelier = first && first.cell !== move.cell && ` ${first.name} ${chance}`;
  const advice = better.slice(0, MOST_NAMED).join(", ") + (better.length > MOST_NAMED ? "…" : "");
  return element(
    "a",
    { href: exploreLink(game, ply), title: "Explore the position before this move" },
    element("span", { class: "move", "data-stone": move.side }, `${ply + 1}. ${move.name}`),
    element(
      "small",
      {},
      move.result === "unknown"
        ? move.estimate && leadText(move)
        : valueText(move, game.cells.length - ply),
      (advice || likelier) && element("b", {}, advice ? ` Better: ${advice}` : likelier),
    ),
    gradeTag(move),
  );
}
