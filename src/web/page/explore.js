// Any position, with every move's value and every line's sum. The address always describes it.

/** @import {Board, Kind, Setup, Solution} from "./api.js" */
/** @import {Visit} from "./dom.js" */
import * as api from "./api.js";
import { BoardView } from "./board.js";
import {
  Problem,
  announce,
  box,
  button,
  card,
  element,
  enable,
  fill,
  latestOnly,
  note,
  shortcuts,
} from "./dom.js";
import { linkTo, readSetup, showAddress } from "./links.js";
import { SetupPanel } from "./setup.js";
import { gameName, kindOf, outcomeText, ruleText, valueText } from "./words.js";

/** A first look is short. Asking for more takes as long as the server allows. */
const GLANCE_SECONDS = 1.5;

/** @param {Visit} visit */
export async function showExplorer({ root, query, signal }) {
  const { after = [], ...start } = readSetup(query);
  const at = Number.parseInt(query.get("at") ?? "");
  await new Explorer(signal).open(
    root,
    start,
    after,
    at >= 0 ? Math.min(at, after.length) : after.length,
  );
}

class Explorer {
  /** @type {Setup} */
  #start = {};
  /** The moves from the start, of which the first `#at` are on the board. @type {string[]} */
  #line = [];
  #at = 0;
  /** @type {Board | undefined} */
  #board;
  /** @type {Solution | undefined} */
  #solution;
  #signal;
  #latest;
  #view;
  #setup;
  #problem = new Problem();
  #title = element("h1");
  #rule = note();
  #status = element("p", { class: "status" });
  #remark = note();
  #moves = element("ol", { class: "chips", "aria-label": "Moves played" });
  #first = button("Start", () => this.#go(this.#start, this.#line, 0));
  #back = button("Back", () => this.#go(this.#start, this.#line, this.#at - 1));
  #forward = button("Forward", () => this.#stepForward());
  #longer = button("Search longer", () =>
    this.#problem.guard(() => this.#solve(undefined, this.#latest())),
  );
  #copy = button("Copy link", () => this.#copyLink());

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
    this.#latest = latestOnly(signal);
    this.#view = new BoardView((cell) => this.#pick(cell), signal);
    this.#setup = new SetupPanel(signal, {
      load: (board) => this.#go(startOf(board), [], 0),
      redraw: () => this.#draw(),
    });
  }

  /** @param {HTMLElement} root @param {Setup} start @param {string[]} line @param {number} at */
  async open(root, start, line, at) {
    const first = await api.board(start, this.#signal);
    const verdict = element(
      "section",
      { class: "card", "aria-label": "This position" },
      this.#status,
      this.#remark,
      this.#problem.element,
      box("buttons", this.#first, this.#back, this.#forward),
      this.#moves,
      box("buttons", this.#longer, this.#copy),
    );
    const stage = box("stage", this.#title, this.#rule, this.#view.element);
    fill(root, box("split", stage, box("panel", verdict, card("Set up", this.#setup.element))));
    shortcuts({ b: this.#back, f: this.#forward }, this.#signal);
    this.#board = first;
    this.#start = startOf(first);
    this.#setup.show(first);
    this.#draw();
    await this.#go(this.#start, line, at);
  }

  /** @param {Setup} start @param {string[]} line @param {number} at @returns {Promise<void>} */
  #go(start, line, at) {
    const signal = this.#latest();
    const arrive = async () => {
      const board = await api.board({ ...start, after: line.slice(0, at) }, signal);
      [this.#start, this.#line, this.#at, this.#board] = [start, line, at, board];
      showAddress(linkTo("explore", { ...start, after: line }, at < line.length ? at : undefined));
      fill(this.#copy, "Copy link");
      this.#setup.show(board);
      this.#solution = undefined;
      await this.#solve(GLANCE_SECONDS, signal);
    };
    return this.#problem.guard(arrive, () => this.#go(start, line, at));
  }

  /** @param {number | undefined} seconds @param {AbortSignal} signal */
  async #solve(seconds, signal) {
    this.#draw(true);
    try {
      this.#solution = await api.solve(
        { ...this.#start, after: this.#line.slice(0, this.#at) },
        seconds,
        signal,
      );
    } finally {
      if (!signal.aborted) this.#draw();
    }
    announce(`${this.#status.textContent}. ${this.#remark.textContent}`);
  }

  /** @param {number} cell */
  #pick(cell) {
    if (this.#setup.draft) this.#setup.cycle(cell);
    else if (this.#board) this.#play(this.#board.cells[cell].name);
  }

  /** Keeps the rest of the line if the move is its next one. @param {string} name */
  #play(name) {
    const line =
      this.#line[this.#at] === name ? this.#line : [...this.#line.slice(0, this.#at), name];
    return this.#go(this.#start, line, this.#at + 1);
  }

  /** The line's next move or, at its end, the best one. */
  #nextMove() {
    return this.#line[this.#at] ?? this.#solution?.best?.name;
  }

  #stepForward() {
    return this.#play(this.#nextMove());
  }

  #copyLink() {
    return this.#problem.guard(async () => {
      await navigator.clipboard.writeText(location.href);
      fill(this.#copy, "Copied");
      announce("The link is copied.");
    });
  }

  #draw(solving = false) {
    const [board, solution, draft] = [this.#board, this.#solution, this.#setup.draft];
    if (!board) return;
    const marks = { last: this.#line[this.#at - 1], values: solution?.moves, sums: true };
    this.#view.show(draft ?? board, draft ? { editing: true } : marks);
    fill(this.#title, gameName(board));
    const legend = board.over
      ? ""
      : ` Values are for ${board.turn.toUpperCase()}. Line sums count X as +1 and O as −1.`;
    fill(this.#rule, draft ? "Pick a cell to turn it to X, O or empty." : ruleText(board) + legend);
    fill(
      this.#status,
      board.outcome
        ? outcomeText(board.outcome)
        : solving
          ? "Solving…"
          : solution
            ? valueText(solution)
            : "Unknown",
    );
    this.#status.dataset.stone = board.outcome ?? solution?.result ?? "";
    fill(this.#remark, remarkOn(board, solving ? undefined : solution));
    enable(this.#first, this.#at > 0);
    enable(this.#back, this.#at > 0);
    enable(this.#forward, Boolean(this.#nextMove()));
    this.#longer.hidden = !solution?.moves.some(
      ({ result, plies }) => result !== "draw" && plies === null,
    );
    enable(this.#longer, !solving);
    const step = (/** @type {string} */ name, /** @type {number} */ ply) => {
      const attributes = { class: "move", "aria-current": ply + 1 === this.#at && "step" };
      return element(
        "li",
        {},
        button(name, () => this.#go(this.#start, this.#line, ply + 1), attributes),
      );
    };
    const focused = this.#moves.contains(document.activeElement);
    fill(this.#moves, ...this.#line.map(step));
    if (focused) this.#moves.querySelectorAll("button")[this.#at - 1]?.focus();
  }
}

/** The shortest description of a position. @param {Board} board @returns {Setup & Kind} */
const startOf = (board) => ({
  ...kindOf(board),
  position: board.cells.some(({ stone }) => stone) ? board.position : undefined,
  turn: board.turn === "o" ? "o" : undefined,
});

/** @param {Board} board @param {Solution} [solution] */
function remarkOn({ over, turn }, solution) {
  if (over) return "The game is over.";
  const mover = `${turn.toUpperCase()} to move.`;
  if (!solution) return mover;
  if (solution.result === "unknown") return `${mover} Time ran out before a proof.`;
  const line = solution.continuation.map(({ name }) => name).join(" ");
  return line ? `${mover} Perfect play: ${line}` : mover;
}
