// Getting a position onto the explorer's board: by choosing a game, pasting, or placing stones.

/** @import {Board, Kind} from "./api.js" */
/** @import {Child} from "./dom.js" */
/** @import {Place} from "./places.js" */
import * as api from "./api.js";
import { Message, box, button, element, field, fill, form, latestOnly, select } from "./dom.js";
import { Picker } from "./picker.js";
import { draftOf, hasStones, isTurnOpen, placeOf, placeWithMoves } from "./places.js";
import { NAMED, findNamed, kindOf, sentence, sizeText } from "./words.js";

/**
 * @typedef {object} Explorer
 * @property {(place: Place, ...notice: Child[]) => unknown} go
 * @property {() => void} reveal Scrolls to the board.
 */

export class SetupPanel {
  /** @type {{place: Place, board: Board} | undefined} */
  #shown;
  /** Where Cancel leads from a draft. @type {{place: Place, board: Board} | undefined} */
  #lastLegal;
  /** The stones that became a draft only because a game refused them. @type {string=} */
  #refused;
  /** What the user has entered and not yet shown is left alone. The rest follows the board. */
  #entered = { text: false, turn: false };
  #latest;
  #explorer;
  #problem = new Message();
  #picker = new Picker(() => this.#changeGame());
  #text = element("textarea", {
    rows: 2,
    spellcheck: "false",
    placeholder: "xo./.x./..o, a grid, moves or a record",
    input: () => {
      this.#entered.text = true;
      if (!this.#entered.turn) this.#turn.value = "";
    },
  });
  #turn = select({ "": "By the position", x: "X", o: "O" }, () => (this.#entered.turn = true));
  #rows = select({
    "": "As labelled, else at the top",
    top: "At the top",
    bottom: "At the bottom",
  });
  #count = select({ "": "As the text shows", zero: "From 0", one: "From 1" });
  #coordinates = element(
    "details",
    {},
    element("summary", {}, "Coordinates"),
    box("stack", field("Row 1", this.#rows), field("Numbers count", this.#count)),
  );
  #edit = button("Place stones", () => this.#toggleDraft());
  element = box(
    "stack",
    this.#picker.element,
    form(
      () => this.#read(),
      field("Position", this.#text),
      field("To move", this.#turn),
      this.#coordinates,
      this.#problem.element,
      box("buttons", this.#edit, element("button", { class: "primary" }, "Show")),
    ),
  );

  /** @param {AbortSignal} signal @param {Explorer} explorer */
  constructor(signal, explorer) {
    this.#latest = latestOnly(signal);
    this.#explorer = explorer;
  }

  /** @param {Place} place @param {Board} board */
  show(place, board) {
    this.#shown = { place, board };
    if (place.draft === undefined) this.#lastLegal = this.#shown;
    if (place.draft !== this.#refused) this.#refused = undefined;
    this.#picker.show(board);
    this.#problem.say();
    fill(this.#edit, place.draft === undefined ? "Place stones" : "Cancel");
    if (this.#entered.text) return;
    this.#text.value = board.position;
    if (!this.#entered.turn) this.#turn.value = isTurnOpen(board) && board.turn === "o" ? "o" : "";
  }

  /** Has the text follow the board again, once stones are being placed on it. */
  dropTyping() {
    this.#entered.text = false;
  }

  #toggleDraft() {
    if (!this.#shown) return;
    const { place, board } = this.#shown;
    const before = this.#lastLegal?.place ?? { ...place, draft: undefined };
    this.#explorer.go(place.draft === undefined ? draftOf(board) : before);
    this.#explorer.reveal();
  }

  /** @returns {Promise<void>} */
  #changeGame() {
    const signal = this.#latest();
    const change = () => this.#carryOver(this.#picker.kind, signal);
    return this.#picker.problem.guard(change, () => this.#changeGame());
  }

  /**
   * Takes the stones on show to another game, or says why not.
   * @param {Kind} kind @param {AbortSignal} signal
   */
  async #carryOver(kind, signal) {
    if (!this.#shown) return;
    const [{ place, board }, { go }] = [this.#shown, this.#explorer];
    const { position, rows_from } = board;
    const before = (this.#refused && this.#lastLegal) || this.#shown;
    const back = button("Go back", () => go(before.place));
    const empty = await api.board({ ...kind, rows_from }, signal);
    if (empty.board !== board.board) {
      const why = `The stones were on a ${sizeText(board.board)} board, so this one starts empty.`;
      const next = place.draft === undefined ? placeOf(empty) : draftOf(empty);
      go(next, ...(hasStones(position) ? [why, back] : []));
    } else if (before.place.draft !== undefined) {
      go({ ...place, start: { ...place.start, ...kindOf(empty) } });
    } else {
      try {
        const { turn } = before.board;
        const carried = await api.board({ ...kind, rows_from, position, turn }, signal);
        const next = await placeWithMoves(carried, before, signal);
        const why = "The stones are kept, but not all the moves are legal in this game.";
        go(next, ...(next.line.length < before.place.line.length ? [why, back] : []));
      } catch (error) {
        if (!api.isRefusal(error, 400)) throw error;
        const why = `The stones are kept, but are no position of this game: ${error.message}.`;
        this.#refused = position;
        go(draftOf(empty, position), why, back);
      }
    }
  }

  /**
   * Shows the text, as a position of its own game if it names one.
   * @param {Kind} [kind] The game otherwise. @param {string} [text] @returns {Promise<void>}
   */
  #read(kind, text = this.#text.value) {
    const isOwn = text === this.#shown?.board.position;
    const conventions = {
      turn: this.#turn.value || undefined,
      rows_from: this.#rows.value || (isOwn ? this.#shown?.board.rows_from : undefined),
      count_from: { zero: 0, one: 1 }[this.#count.value],
    };
    const offer = (/** @type {api.Remedy} */ { needs, likely_game }) => {
      if (needs === "rows_from" || needs === "count_from") this.#coordinates.open = true;
      const game = NAMED.find(({ id }) => id && id === likely_game);
      return game && button(`Read it as ${game.name}`, () => this.#read(kindOf(game), text));
    };
    const load = async () => {
      try {
        const signal = this.#latest();
        const board = await readText(text, kind ?? this.#picker.kind, conventions, signal);
        const place = await placeWithMoves(board, this.#lastLegal, signal);
        this.#entered = { text: false, turn: false };
        const notes = board.notes.flatMap((note) => [
          element("span", {}, noteText(note, board)),
          offer(note),
        ]);
        this.#explorer.go(place, ...notes);
        this.#explorer.reveal();
      } catch (error) {
        if (!api.isRefusal(error, 400)) throw error;
        this.#problem.say(error.message, offer(error.remedy));
      }
    };
    return this.#problem.guard(load, () => this.#read(kind, text));
  }
}

/**
 * Reads a text in a game, and never advises choosing that same game.
 * @param {string} text @param {Kind} kind @param {api.Conventions} conventions
 * @param {AbortSignal} signal
 */
async function readText(text, kind, conventions, signal) {
  try {
    return await api.read({ ...kind, ...conventions, text }, signal);
  } catch (error) {
    const id = findNamed(kind)?.id;
    if (!api.isRefusal(error, 400) || !id || error.remedy.likely_game !== id) throw error;
  }
  // The game may be played on a board of another size, as gomoku is on 19x19.
  const setup = { ...kind, ...conventions, position: text };
  const onItsOwnBoard = api.board({ ...setup, board: undefined }, signal);
  return onItsOwnBoard.catch(() => api.board(setup, signal));
}

/** @param {api.Note} note @param {Board} board */
const noteText = ({ text, likely_game }, { k }) =>
  likely_game ? `The text names no game, so it is solved as ${k} in a row.` : `${sentence(text)}.`;
