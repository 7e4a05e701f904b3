// Solving puzzles. The server judges each move and defends; the address names the puzzle.

/** @import {Board, Kind, Puzzle, Verdict} from "./api.js" */
/** @import {Marks} from "./board.js" */
/** @import {Visit} from "./dom.js" */
import * as api from "./api.js";
import { BoardView } from "./board.js";
import {
  Message,
  announce,
  box,
  button,
  card,
  element,
  enable,
  fill,
  latestOnly,
  note,
} from "./dom.js";
import { REPEATS_SLOWLY, shortcuts } from "./keys.js";
import { FIRST_PLIES, Ladder, newSeed } from "./ladder.js";
import { linkTo, readSetup, showAddress } from "./links.js";
import { Picker } from "./picker.js";
import { Download } from "./pictures.js";
import { counted, gameName, kindOf, ruleText } from "./words.js";

/**
 * @typedef {object} Try Where the try at a puzzle stands.
 * @property {"open" | "wrong" | "shown" | "solved"} stage
 * @property {Board} board
 * @property {string[]} after The moves from the puzzle's position.
 * @property {number} plies How many are left for the win.
 * @property {string} remark
 * @property {Marks} [marks]
 */

/** Tic-tac-toe has too few puzzles to start with. */
const USUAL_GAME = { board: "7x6", k: 4, rules: ["gravity"] };
const PUZZLES_ON_A_SHEET = 12;

/** @param {Visit} visit */
export async function showPuzzles({ root, query, signal }) {
  const kind = query.has("board") ? kindOf(await api.board(readSetup(query), signal)) : USUAL_GAME;
  const number = (/** @type {string} */ key) =>
    /^\d{1,15}$/.test(query.get(key) ?? "") ? Number(query.get(key)) : undefined;
  const view = new PuzzleView(root, kind, signal);
  await view.seek(number("plies") || FIRST_PLIES, number("seed") ?? newSeed());
}

class PuzzleView {
  #ladder;
  /** @type {{puzzle: Puzzle, seed: number, start: Try} | undefined} */
  #posed;
  /** @type {Try | undefined} */
  #try;
  /** Whether it was solved at the first try, once that is settled. @type {boolean | undefined} */
  #passed;
  /** @type {"puzzle" | "verdict" | undefined} */
  #awaited;
  #signal;
  #latest;
  #view;
  #sheet;
  /** @type {Picker} */
  #picker = new Picker(() => this.#changeGame());
  #problem = new Message();
  #title = element("h1");
  #rule = note();
  #status = element("p", { class: "status" });
  #remark = note();
  #score = note();
  #again = button("Try again", () => this.#restart());
  #answer = button("Answer", () => this.#showAnswer());
  #next = button("Next", () => this.#goOn());
  #explore = element("a", {}, "Explore this position");

  /** @param {HTMLElement} root @param {Kind} kind @param {AbortSignal} signal */
  constructor(root, kind, signal) {
    this.#ladder = new Ladder(kind);
    this.#signal = signal;
    this.#latest = latestOnly(signal);
    this.#view = new BoardView((cell) => this.#play(cell), signal, REPEATS_SLOWLY);
    this.#sheet = new Download("Download a sheet", "puzzles", () => this.#more(), signal);
    const controls = element(
      "section",
      { class: "card", "aria-label": "This puzzle" },
      this.#status,
      this.#remark,
      this.#problem.element,
      box("buttons", this.#again, this.#answer, this.#next),
      box("ticks", this.#score, this.#explore),
    );
    const more = card(
      "More puzzles",
      this.#picker.element,
      note(`A sheet to print has ${PUZZLES_ON_A_SHEET} of this length, and the answers apart.`),
      this.#sheet.problem.element,
      box("buttons", this.#sheet.button),
    );
    const stage = box("stage", this.#title, this.#rule, this.#view.element);
    fill(root, box("split", stage, box("panel", controls, more)));
    shortcuts({ u: this.#again, h: this.#answer, n: this.#next }, signal);
    this.#picker.show(kind);
  }

  /** @param {number} plies @param {number} seed */
  seek(plies, seed) {
    return this.#ask("puzzle", async (signal) => {
      const found = await this.#ladder.find(plies, seed, signal);
      const { puzzle } = found;
      const board = await api.board(setupOf(puzzle, []), signal);
      const remark = puzzle.forcing
        ? "Make one threat after another. Only one move wins so fast; others may win more slowly."
        : "Only one move wins.";
      const marks = { last: puzzle.history.at(-1)?.name };
      this.#try = { stage: "open", board, after: [], plies: puzzle.plies, remark, marks };
      this.#posed = { ...found, start: this.#try };
      this.#passed = undefined;
      showAddress(linkTo("puzzles", kindOf(puzzle), { plies: puzzle.plies, seed: found.seed }));
    });
  }

  /**
   * Calls off whatever else is under way.
   * @param {"puzzle" | "verdict"} what @param {(signal: AbortSignal) => Promise<void>} work
   * @returns {Promise<void>}
   */
  #ask(what, work) {
    const signal = this.#latest();
    const attempt = async () => {
      this.#awaited = what;
      this.#draw();
      try {
        await work(signal);
      } finally {
        if (!signal.aborted) this.#settle();
      }
    };
    return this.#problem.guard(attempt, () => this.#ask(what, work));
  }

  #settle() {
    this.#awaited = undefined;
    this.#draw();
    announce(`${this.#status.textContent}. ${this.#remark.textContent}`);
  }

  #changeGame() {
    return this.#picker.problem.guard(async () => {
      this.#ladder = new Ladder(kindOf(await api.board(this.#picker.kind, this.#signal)));
      this.#posed = this.#try = undefined;
      this.seek(FIRST_PLIES, newSeed());
    });
  }

  #goOn() {
    const last = this.#posed?.puzzle;
    this.seek(last ? this.#ladder.nextPlies(last, this.#passed) : FIRST_PLIES, newSeed());
  }

  /** @param {number} cell */
  #play(cell) {
    const [puzzle, before] = [this.#posed?.puzzle, this.#try];
    if (!puzzle || !before) return;
    const { name } = before.board.cells[cell];
    this.#ask("verdict", async (signal) => {
      const after = [...before.after, name];
      const verdict = await api.attempt({ ...setupOf(puzzle, after), plies: before.plies }, signal);
      if (verdict.right) after.push(...verdict.replies.map(({ name }) => name));
      const board = await api.board(setupOf(puzzle, after), signal);
      this.#try = judged(verdict, name, board, after);
      if (this.#try.stage !== "open") this.#tally(verdict.right);
    });
  }

  /** Only the first outcome of a puzzle counts. @param {boolean} passed */
  #tally(passed) {
    if (this.#passed !== undefined) return;
    this.#passed = passed;
    this.#ladder.tried++;
    this.#ladder.clean += Number(passed);
  }

  /** @param {Partial<Try>} [changes] */
  #restart(changes) {
    if (!this.#posed) return;
    this.#latest();
    this.#problem.say();
    this.#try = { ...this.#posed.start, ...changes };
    this.#settle();
  }

  #showAnswer() {
    const win = this.#posed?.puzzle.continuation ?? [];
    this.#tally(false);
    const remark = `The win: ${win.map(({ name }) => name).join(" ")}.`;
    this.#restart({ stage: "shown", remark, marks: { win } });
  }

  /** The puzzles of a sheet. The one on show comes first. */
  async #more() {
    const [plies, seed] = [this.#posed?.puzzle.plies, this.#posed?.seed];
    const wanted = { ...this.#ladder.kind, plies, seed, count: PUZZLES_ON_A_SHEET };
    const answer = await api.puzzles(wanted, this.#signal);
    if (answer.puzzles.length === 0) throw new Error(answer.shortfall ?? "");
    return answer;
  }

  #draw() {
    const [{ kind, clean, tried }, now, awaited] = [this.#ladder, this.#try, this.#awaited];
    const puzzle = this.#posed?.puzzle;
    fill(this.#title, `${gameName(kind)} puzzles`);
    fill(this.#rule, `${ruleText(kind)} Both sides’ moves are counted.`);
    this.#view.element.hidden = !now;
    const locked = Boolean(awaited) || now?.stage !== "open";
    if (now) this.#view.show(now.board, { locked, ...now.marks });
    fill(this.#status, awaited === "puzzle" ? "Looking for a puzzle…" : statusOf(now));
    this.#status.dataset.stone = (awaited !== "puzzle" && puzzle?.turn) || "";
    fill(this.#remark, awaited !== "puzzle" && now?.remark);
    fill(this.#score, `First try: ${clean} of ${tried}`);
    const isPosed = Boolean(now) && awaited !== "puzzle";
    enable(this.#again, isPosed && (now?.stage !== "open" || now.after.length > 0));
    enable(this.#answer, isPosed && now?.stage !== "shown");
    enable(this.#next, awaited !== "puzzle");
    this.#next.classList.toggle("primary", isPosed && /solved|shown/.test(now?.stage ?? ""));
    this.#sheet.button.hidden = !puzzle;
    // The explorer would give the answer away.
    this.#explore.hidden = !puzzle || this.#passed === undefined;
    if (puzzle) this.#explore.href = linkTo("explore", setupOf(puzzle, now?.after ?? []));
  }
}

/** @param {Puzzle} puzzle @param {string[]} after */
const setupOf = ({ board, k, rules, position, turn }, after) => ({
  board,
  k,
  rules,
  position,
  turn,
  after,
});

/**
 * @param {Verdict} verdict @param {string} name The move that it is about.
 * @param {Board} board @param {string[]} after @returns {Try}
 */
function judged({ right, text, replies, plies, lines }, name, board, after) {
  const last = after.at(-1);
  const common = { board, after, plies: plies ?? 0, remark: `${name} ${text}.` };
  if (!right) return { ...common, stage: "wrong", marks: { last, win: replies, stakes: lines } };
  if (replies.length > 0) common.remark += ` The computer plays ${last}.`;
  return { ...common, stage: plies ? "open" : "solved", marks: { last } };
}

/** @param {Try} [now] */
function statusOf(now) {
  if (!now) return "No puzzle";
  const task = `${now.board.turn.toUpperCase()} to win in ${counted(now.plies, "move")}`;
  return { open: task, wrong: "Not that move", shown: "The answer", solved: "Solved" }[now.stage];
}
