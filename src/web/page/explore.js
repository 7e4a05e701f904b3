// Any position, with every move's value and every line's sum. The address always describes it.

/** @import {Board, Solution} from "./api.js" */
/** @import {Child, Visit} from "./dom.js" */
/** @import {Findings} from "./findings.js" */
/** @import {Place} from "./places.js" */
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
import { candidateList, unrefutedText } from "./estimates.js";
import { extend, findingsOf, learn, provenPart } from "./findings.js";
import { REPEATS, shortcuts } from "./keys.js";
import { addAddress, showAddress } from "./links.js";
import { Download } from "./pictures.js";
import { addressOf, readPlace, setupOf, withStones } from "./places.js";
import { Search } from "./search.js";
import { SetupPanel } from "./setup.js";
import { FOULS, emptyCount, gameName, outcomeText, ruleText, valueText } from "./words.js";

/** A first look is short. A longer search doubles this at each request, and shows what it finds. */
const FIRST_SECONDS = 1.5;

/** @param {Visit} visit */
export async function showExplorer(visit) {
  await new Explorer(await readPlace(visit.query, visit.signal), visit.signal).open(visit);
}

class Explorer {
  #place;
  /** Where the page is heading while its board is awaited. Quick steps add up from there. */
  #goal;
  /** @type {Board | undefined} */
  #board;
  /** @type {Findings} */
  #findings = { seconds: 0 };
  /** @type {"board" | "solution" | undefined} */
  #awaited;
  #signal;
  #latest;
  #latestLine;
  #view;
  #setup;
  #download;
  #problem = new Message();
  #notice = new Message("notice");
  #title = element("h1");
  #rule = note();
  #status = element("p", { class: "status" });
  #remark = note();
  #candidates = box("likely");
  #moves = element("ol", { class: "chips", "aria-label": "Moves played" });
  #first = button("Start", () => this.#step(0));
  #back = button("Back", () => this.#step(this.#goal.at - 1), REPEATS);
  #forward = button("Forward", () => this.#play(this.#nextMove()), REPEATS);
  #copy = button("Copy link", () => this.#copyLink());
  #numbered = element("input", { type: "checkbox", change: () => this.#finishLine() });
  #showWin = box("ticks", element("label", {}, this.#numbered, "Draw the win as numbered stones"));
  #search = new Search(
    () => this.#searchLonger(),
    () => ({ ...this.#findings, proven: this.#solution && provenPart(this.#solution) }),
  );

  /** @param {Place} place @param {AbortSignal} signal */
  constructor(place, signal) {
    this.#place = this.#goal = place;
    this.#signal = signal;
    this.#latest = latestOnly(signal);
    this.#latestLine = latestOnly(signal);
    this.#view = new BoardView((cell) => this.#pick(cell), signal, REPEATS);
    this.#download = new Download("Download picture", "position", () => this.#subject(), signal);
    this.#setup = new SetupPanel(signal, {
      go: (place, ...notice) => this.#go(place, addAddress, notice),
      reveal: () => this.#view.reveal(),
    });
  }

  /** @param {Visit} visit */
  async open({ root, follow }) {
    const verdict = element(
      "section",
      { class: "card", "aria-label": "This position" },
      this.#status,
      this.#remark,
      this.#notice.element,
      this.#problem.element,
      box("buttons", this.#first, this.#back, this.#forward),
      this.#moves,
      this.#candidates,
      this.#showWin,
      this.#search.note,
      box("buttons", this.#search.button),
      this.#download.problem.element,
      box("buttons", this.#copy, this.#download.button),
    );
    const stage = box("stage", this.#title, this.#rule, this.#view.element);
    this.#arrive(this.#place, await api.board(setupOf(this.#place), this.#signal), showAddress);
    fill(root, box("split", stage, box("panel", verdict, card("Set up", this.#setup.element))));
    shortcuts({ b: this.#back, f: this.#forward }, this.#signal);
    follow((query) => this.#follow(query));
    await this.#solveBriefly(this.#latest());
  }

  get #solution() {
    return this.#findings.solution;
  }

  /** Goes where the browser has. @param {URLSearchParams} query */
  async #follow(query) {
    const signal = this.#latest();
    const place = await this.#await("board", readPlace(query, signal), signal);
    this.#go(place, showAddress);
  }

  /**
   * @param {Place} place @param {(link: string) => void} record Puts it in the browser's history.
   * @param {Child[]} notice @returns {Promise<void>}
   */
  #go(place, record = addAddress, notice = []) {
    const signal = this.#latest();
    const travel = async () => {
      this.#goal = place;
      try {
        const board = await this.#await("board", api.board(setupOf(place), signal), signal);
        this.#arrive(place, board, record);
      } finally {
        if (!signal.aborted) this.#goal = this.#place;
        this.#draw();
      }
      this.#notice.say(...notice);
      await this.#solveBriefly(signal);
    };
    return this.#problem.guard(travel, () => this.#go(place, record, notice));
  }

  /** @param {Place} place @param {Board} board @param {(link: string) => void} record */
  #arrive(place, board, record) {
    this.#place = this.#goal = place;
    this.#latestLine();
    this.#notice.say();
    this.#board = place.draft === undefined ? board : withStones(board, place.draft);
    this.#findings = place.draft === undefined ? findingsOf(board) : { seconds: 0 };
    record(addressOf(place));
    fill(this.#copy, "Copy link");
    this.#setup.show(place, this.#board);
    this.#draw();
  }

  /**
   * Shows that an answer is on its way, for just as long as it is.
   * @template T @param {"board" | "solution"} what @param {Promise<T>} answer
   * @param {AbortSignal} signal
   */
  async #await(what, answer, signal) {
    this.#awaited = what;
    this.#draw();
    try {
      return await answer;
    } finally {
      if (!signal.aborted) this.#awaited = undefined;
      this.#draw();
    }
  }

  /** @param {AbortSignal} signal @returns {Promise<void>} */
  #solveBriefly(signal) {
    const look = async () => {
      if (this.#place.draft === undefined && !this.#solution) {
        const solve = () => this.#solve({ time_limit: FIRST_SECONDS }, signal);
        await this.#await("solution", this.#search.run(this.#findings, signal, solve), signal);
      }
      this.#announce();
      this.#finishLine();
    };
    return this.#problem.guard(look, () => this.#solveBriefly(this.#latest()));
  }

  /** @returns {Promise<void>} */
  #searchLonger() {
    const solveAll = async (/** @type {AbortSignal} */ signal) => {
      for (
        let seconds = FIRST_SECONDS;
        this.#solution && provenPart(this.#solution);
        seconds *= 2
      ) {
        await this.#solve({ time_limit: Math.min(seconds, 1e6), distance: "exact" }, signal);
      }
    };
    const search = async () => {
      this.#awaited = undefined;
      await this.#search.run(this.#findings, this.#latest(), solveAll);
      this.#announce();
      this.#finishLine();
    };
    return this.#problem.guard(search, () => this.#searchLonger());
  }

  /** @param {{time_limit: number, distance?: string}} effort @param {AbortSignal} signal */
  async #solve(effort, signal) {
    const question = { ...setupOf(this.#place), ...effort, all_moves: true };
    learn(this.#findings, await api.solve(question, signal));
    this.#draw();
  }

  /** The solution, while its win is being drawn and its line stops short of the end. */
  get #unfinishedWin() {
    const solution = this.#solution;
    const isOpen = this.#numbered.checked && isWin(solution) && solution.cut_short;
    return isOpen ? solution : undefined;
  }

  /** Asks for the rest of the win, from where its line stops. @returns {Promise<void>} */
  async #finishLine() {
    const [signal, findings, setup] = [this.#latestLine(), this.#findings, setupOf(this.#place)];
    const finish = async () => {
      for (let win, seconds = FIRST_SECONDS; (win = this.#unfinishedWin); this.#draw()) {
        const after = [...(setup.after ?? []), ...win.continuation.map(({ name }) => name)];
        const effort = { time_limit: seconds, distance: win.plies ? "exact" : "auto" };
        const rest = await api.solve({ ...setup, after, ...effort }, signal);
        if (!extend(findings, win.continuation, rest)) seconds = Math.min(seconds * 2, 1e6);
      }
    };
    this.#draw();
    if (this.#unfinishedWin) await this.#problem.guard(finish, () => this.#finishLine());
  }

  /** @param {number} index */
  #pick(index) {
    if (!this.#board) return;
    if (this.#place.draft === undefined) return this.#play(this.#board.cells[index].name);
    const turned = (/** @type {"x" | "o" | "."} */ mark) => ({ ".": "x", x: "o", o: "." })[mark];
    const marks = this.#board.cells
      .map(({ stone }) => stone ?? ".")
      .map((mark, cell) => (cell === index ? turned(mark) : mark));
    const board = withStones(this.#board, marks.join(""));
    this.#setup.dropTyping();
    this.#arrive({ ...this.#place, draft: board.position }, board, showAddress);
    const { name, stone } = board.cells[index];
    announce(`${name}, ${stone?.toUpperCase() ?? "empty"}`);
  }

  /** @param {number} at */
  #step(at) {
    return this.#go({ ...this.#goal, at });
  }

  /** Keeps the rest of the line if the move is its next one. @param {string} name */
  #play(name) {
    const { start, line, at } = this.#goal;
    return this.#go({
      start,
      line: line[at] === name ? line : [...line.slice(0, at), name],
      at: at + 1,
    });
  }

  /** The line's next move or, at its end, the best one or else the first candidate. */
  #nextMove() {
    const solution = this.#goal === this.#place ? this.#solution : undefined;
    const best = solution?.best ?? solution?.candidates?.[0];
    return this.#goal.line[this.#goal.at] ?? best?.name ?? "";
  }

  /** What is on the board, for its picture. */
  #subject() {
    const { board, k, rules, position, turn, rows_from } = this.#board ?? {};
    return { board, k, rules, position, turn, rows_from, ...this.#solution, sums: true };
  }

  #copyLink() {
    return this.#problem.guard(async () => {
      await navigator.clipboard.writeText(location.href);
      fill(this.#copy, "Copied");
      announce("The link is copied.");
    });
  }

  #announce() {
    announce(`${this.#status.textContent}. ${this.#remark.textContent}`);
  }

  #draw() {
    const [board, solution, { line, at, draft }] = [this.#board, this.#solution, this.#place];
    if (!board) return;
    const editing = draft !== undefined;
    const win = isWin(solution) ? solution.continuation : [];
    const labels =
      this.#numbered.checked && win.length > 0
        ? { win }
        : { values: solution?.moves, candidates: solution?.candidates };
    const locked = this.#awaited === "board";
    this.#view.show(board, { editing, locked, last: line[at - 1], sums: !editing, ...labels });
    fill(this.#title, gameName(board));
    const legend = ` Values are for ${board.turn.toUpperCase()}. Line sums count X as +1 and O as −1.`;
    fill(this.#rule, ruleText(board), !editing && !board.over && legend);
    fill(this.#status, editing ? "Placing stones" : statusOf(board, solution, this.#awaited));
    this.#status.dataset.stone = board.outcome ?? solution?.result ?? "";
    const howTo = "Pick a cell to turn it to X, O or empty. Show then solves the position.";
    fill(this.#remark, editing ? howTo : remarkOn(board, solution, Boolean(this.#unfinishedWin)));
    fill(
      this.#candidates,
      ...(solution ? candidateList(solution, (name) => this.#play(name)) : []),
    );
    enable(this.#first, this.#goal.at > 0);
    enable(this.#back, this.#goal.at > 0);
    enable(this.#forward, Boolean(this.#nextMove()));
    this.#copy.hidden = this.#download.button.hidden = editing;
    this.#showWin.hidden = !isWin(solution) || board.over;
    this.#search.draw();
    this.#drawMoves();
  }

  #drawMoves() {
    const { line, at } = this.#place;
    const step = (/** @type {string} */ name, /** @type {number} */ ply) => {
      const attributes = { class: "move", "aria-current": ply + 1 === at && "step" };
      const jump = button(name, () => this.#step(ply + 1), attributes);
      return element("li", {}, jump);
    };
    const focused = this.#moves.contains(document.activeElement);
    fill(this.#moves, ...line.map(step));
    if (focused) this.#moves.querySelectorAll("button")[at - 1]?.focus();
  }
}

/** @param {Solution} [solution] @returns {solution is Solution & {result: "x" | "o"}} */
const isWin = (solution) => solution?.result === "x" || solution?.result === "o";

/** @param {Board} board @param {Solution | undefined} solution @param {string} [awaited] */
function statusOf(board, solution, awaited) {
  if (board.outcome) return outcomeText(board.outcome);
  if (solution) return valueText(solution, emptyCount(board));
  return awaited ? "Solving…" : "Not solved";
}

/** @param {Board} board @param {Solution | undefined} solution @param {boolean} goesOn */
function remarkOn({ over, foul, turn }, solution, goesOn) {
  if (over) return foul ? `The game is over: X made ${FOULS[foul].text}.` : "The game is over.";
  const mover = `${turn.toUpperCase()} to move.`;
  if (!solution) return mover;
  if (solution.result === "unknown") return `${mover} ${unrefutedText(solution, turn)}`;
  const line = solution.continuation.map(({ name }) => name).join(" ");
  const rest = solution.cut_short ? ` … (${goesOn ? "searching for the rest" : "cut short"})` : "";
  return line ? `${mover} Perfect play: ${line}${rest}` : mover;
}
