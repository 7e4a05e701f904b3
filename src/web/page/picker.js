// The controls that choose a game: a well-known one, or any board, line length and rules.

/** @import {Kind} from "./api.js" */
import { box, element, field } from "./dom.js";
import { NAMED, RULES, findNamed } from "./words.js";

export class Picker {
  #select = element("select");
  #board = element("input", { required: true, placeholder: "7x6 or 4x4x4", spellcheck: "false" });
  #k = element("input", { type: "number", required: true, min: 1, max: 127 });
  #rules = Object.keys(RULES).map((value) => element("input", { type: "checkbox", value }));
  #custom = box(
    "custom",
    field("Board", this.#board),
    field("In a row", this.#k),
    box("ticks", ...this.#rules.map((tick) => element("label", {}, tick, RULES[tick.value]))),
  );
  element = box("picker", field("Game", this.#select), this.#custom);

  /** @param {(kind: Kind) => unknown} choose @param {typeof NAMED} offered */
  constructor(choose, offered = NAMED) {
    const names = [...offered.map(({ name }) => name), "Other…"];
    this.#select.append(...names.map((name) => element("option", {}, name)));
    this.#custom.hidden = true;
    this.#select.addEventListener("change", () => {
      const named = offered[this.#select.selectedIndex];
      this.#custom.hidden = Boolean(named);
      if (!named) return;
      this.show(named);
      choose(this.kind);
    });
    this.#custom.addEventListener("change", () => choose(this.kind));
  }

  /** @returns {Kind} */
  get kind() {
    const rules = this.#rules.filter((tick) => tick.checked).map((tick) => tick.value);
    return { board: this.#board.value, k: Number(this.#k.value), rules };
  }

  /** @param {Kind} kind */
  show(kind) {
    this.#board.value = kind.board;
    this.#k.value = String(kind.k);
    for (const tick of this.#rules) tick.checked = kind.rules.includes(tick.value);
    // Once open, the fields stay so, even while they happen to spell a well-known game.
    if (this.#custom.hidden) this.#select.value = findNamed(kind)?.name ?? "";
    this.#custom.hidden &&= this.#select.selectedIndex >= 0;
    if (!this.#custom.hidden) this.#select.selectedIndex = this.#select.length - 1;
  }
}
