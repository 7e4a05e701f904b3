// The controls that choose a game: a well-known one, or any board, line length and rules.

/** @import {Kind} from "./api.js" */
import { Refusal } from "./api.js";
import { Message, box, element, field } from "./dom.js";
import { NAMED, RULES, findNamed, kindOf, sizeText } from "./words.js";

export class Picker {
  /** For what goes wrong in choosing a game. */
  problem = new Message();
  /** The game that was last shown or chosen, as JSON. */
  #settled = "";
  #select = element("select");
  #board = element("input", { placeholder: "7x6 or 4x4x4", spellcheck: "false" });
  #k = element("input", { inputmode: "numeric" });
  #rules = Object.keys(RULES).map((value) => element("input", { type: "checkbox", value }));
  #custom = box(
    "custom",
    field("Board", this.#board),
    field("In a row", this.#k),
    box("ticks", ...this.#rules.map((tick) => element("label", {}, tick, RULES[tick.value]))),
  );
  element = box("picker", field("Game", this.#select), this.#custom, this.problem.element);

  /** @param {() => unknown} choose */
  constructor(choose) {
    const names = [...NAMED.map(({ name }) => name), "Other…"];
    this.#select.append(...names.map((name) => element("option", {}, name)));
    this.#custom.hidden = true;
    this.#select.addEventListener("change", () => {
      const named = NAMED[this.#select.selectedIndex];
      this.#custom.hidden = Boolean(named);
      if (!named) return;
      this.#fill(named);
      choose();
    });
    this.#custom.addEventListener("change", choose);
    // Cleared only on leaving the field, the message would pull a button from under a click.
    this.#custom.addEventListener("input", () => this.problem.say());
  }

  /** The game that the fields spell. It throws the reason if they spell none. @returns {Kind} */
  get kind() {
    const parts = this.#board.value.normalize("NFKC").split(/[x×*]/i);
    const sides = parts.map(wholeNumber);
    if (sides.length < 2 || sides.length > 4 || sides.includes(0)) {
      throw new Refusal(400, "Give the board as two to four sides, such as 5x5 or 4x4x4.");
    }
    const [board, k] = [sides.join("x"), wholeNumber(this.#k.value.normalize("NFKC"))];
    if (k === 0 || k > Math.max(...sides)) {
      const range = `from 1 to ${Math.max(...sides)} on a ${sizeText(board)} board`;
      throw new Refusal(400, `“In a row” must be ${range}.`);
    }
    const rules = this.#rules.filter((tick) => tick.checked).map((tick) => tick.value);
    this.#settled = JSON.stringify({ board, k, rules });
    return { board, k, rules };
  }

  /** If this is the game just chosen, the fields are left as they are being typed. @param {Kind} kind */
  show(kind) {
    if (JSON.stringify(kindOf(kind)) !== this.#settled) this.#fill(kind);
  }

  /** @param {Kind} kind */
  #fill(kind) {
    this.#settled = JSON.stringify(kindOf(kind));
    this.problem.say();
    this.#board.value = kind.board;
    this.#k.value = String(kind.k);
    for (const tick of this.#rules) tick.checked = kind.rules.includes(tick.value);
    // Once open, the fields stay so, even while they happen to spell a well-known game.
    if (this.#custom.hidden) this.#select.value = findNamed(kind)?.name ?? "";
    this.#custom.hidden &&= this.#select.selectedIndex >= 0;
    if (!this.#custom.hidden) this.#select.selectedIndex = this.#select.length - 1;
  }
}

/** Zero for anything but digits. @param {string} text */
const wholeNumber = (text) => (/^\s*\d{1,9}\s*$/.test(text) ? Number(text) : 0);
