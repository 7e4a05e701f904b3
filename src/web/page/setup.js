// Getting a position onto the explorer's board: by choosing a game, pasting, or placing stones.

/** @import {Board, Kind, Setup} from "./api.js" */
import * as api from "./api.js";
import { Problem, announce, box, button, element, field, fill, form } from "./dom.js";
import { Picker } from "./picker.js";
import { kindOf } from "./words.js";

export class SetupPanel {
  /**
   * The board while stones are being placed by hand, when it need not be legal.
   * @type {Board | undefined}
   */
  draft;
  /** @type {Board | undefined} */
  #board;
  #signal;
  #explorer;
  #problem = new Problem();
  #picker = new Picker((kind) => this.#load(() => this.#readIn(kind)));
  #text = element("textarea", {
    rows: 2,
    spellcheck: "false",
    placeholder: "xo./.x./..o, a grid or an array",
  });
  #turn = element(
    "select",
    {},
    ...Object.entries({ "": "By the count", x: "X", o: "O" }).map(([value, label]) =>
      element("option", { value }, label),
    ),
  );
  #edit = button("Place stones", () => this.#toggleDraft());
  element = box(
    "stack",
    this.#picker.element,
    form(
      () => this.#load(() => this.#readPasted()),
      field("Position", this.#text),
      field("To move", this.#turn),
      this.#problem.element,
      box("buttons", this.#edit, element("button", { class: "primary" }, "Show")),
    ),
  );

  /**
   * @param {AbortSignal} signal
   * @param {{load: (board: Board) => unknown, redraw: () => void}} explorer
   */
  constructor(signal, explorer) {
    this.#signal = signal;
    this.#explorer = explorer;
  }

  /** @param {Board} board */
  show(board) {
    this.#board = board;
    this.draft = undefined;
    this.#picker.show(board);
    this.#text.value = board.position;
    // Only then do the stones leave open who moves.
    const evenCounts = board.cells.filter(({ stone }) => stone).length % 2 === 0;
    this.#turn.value = evenCounts && board.turn === "o" ? "o" : "";
    this.#problem.say("");
    fill(this.#edit, "Place stones");
  }

  /** Turns a cell of the draft from empty to X to O. @param {number} index */
  cycle(index) {
    if (!this.draft) return;
    const { cells, position } = this.draft;
    const cell = cells[index];
    cell.stone = cell.stone === null ? "x" : cell.stone === "x" ? "o" : null;
    let next = 0;
    this.#text.value = position.replace(/[xo.]/g, () => cells[next++].stone ?? ".");
    announce(`${cell.name}, ${cell.stone?.toUpperCase() ?? "empty"}`);
    this.#explorer.redraw();
  }

  #toggleDraft() {
    if (!this.#board) return;
    const draft = this.draft ? undefined : structuredClone(this.#board);
    this.show(this.#board);
    this.draft = draft;
    if (draft) fill(this.#edit, "Cancel");
    this.#explorer.redraw();
  }

  /** @param {() => Promise<Board>} read */
  #load(read) {
    return this.#problem.guard(async () => this.#explorer.load(await read()));
  }

  /** @param {Setup} setup */
  #read(setup) {
    return api.board(setup, this.#signal);
  }

  /**
   * The stones on show under other rules, or the empty board if they do not fit.
   * @param {Kind} kind
   */
  #readIn(kind) {
    const { position, turn } = this.#board ?? {};
    return this.#read({ ...kind, position, turn }).catch(() => this.#read(kind));
  }

  /** The text as a position of the game on show or, if it has another shape, of that board. */
  async #readPasted() {
    const kind = this.#board && kindOf(this.#board);
    const pasted = { position: this.#text.value, turn: this.#turn.value || undefined };
    const [here, anywhere] = await Promise.allSettled([
      this.#read({ ...kind, ...pasted }),
      this.#read(pasted),
    ]);
    if (here.status === "fulfilled") return here.value;
    if (anywhere.status === "fulfilled" && anywhere.value.board !== kind?.board)
      return anywhere.value;
    if (anywhere.status === "fulfilled" || anywhere.reason.message === here.reason.message)
      throw here.reason;
    throw new Error(`In this game: ${here.reason.message}\nOn its own: ${anywhere.reason.message}`);
  }
}
