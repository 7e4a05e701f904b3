// Draws a board, one grid for each layer, and lets the mouse and the keyboard pick cells.

/** @import {Board, Cell, Move, Value} from "./api.js" */
import { box, element, fill } from "./dom.js";
import { Sums } from "./sums.js";
import { fate, valueText } from "./words.js";

/**
 * @typedef {object} Marks What to show beside the stones.
 * @property {string} [last] The name of the last move.
 * @property {number} [hint]
 * @property {(Move & Value)[]} [values]
 * @property {boolean} [sums]
 * @property {boolean} [locked] No move is taken just now.
 * @property {boolean} [editing] Every cell can be picked.
 */

const CELL_PIXELS = { least: 18, roomy: 46, most: 132 };
const LAYER_GAP = 20;
const LAYER_CAPTION = 22;
/** The height of the page's header and a view's heading. */
const HEADROOM = 215;

export class BoardView {
  #layers = box("layers");
  #sums = new Sums((cells) => this.#trace(cells));
  element = box("board", this.#layers, this.#sums.others);
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** @type {HTMLElement[]} */
  #frames = [];
  #shape = "";
  #sides = { width: 1, height: 1, depth: 1, fourth: 1 };
  /** For each cell, the cell that picking it plays. @type {(number | undefined)[]} */
  #targets = [];
  #pick;

  /** @param {(cell: number) => unknown} pick @param {AbortSignal} signal */
  constructor(pick, signal) {
    this.#pick = pick;
    const observer = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
    window.addEventListener("resize", () => this.#fit(), { signal });
  }

  /** @param {Board} board @param {Marks} marks */
  show(board, marks = {}) {
    if (board.board !== this.#shape) this.#build(board);
    this.#targets = board.cells.map((_, cell) => {
      if (marks.editing) return cell;
      return marks.locked ? undefined : landing(board, cell);
    });
    const complete = board.lines.filter((line) => line.complete && !marks.editing);
    const lined = new Set(complete.flatMap((line) => line.cells));
    const values = new Map(marks.values?.map((move) => [move.cell, move]));
    this.element.dataset.turn = marks.editing ? "" : board.turn;
    board.cells.forEach((cell, index) => {
      const value = values.get(index);
      const flags = {
        last: cell.name === marks.last,
        hint: index === marks.hint,
        lined: lined.has(index),
      };
      const [button, label] = [this.#buttons[index], value && valueLabel(value, board)];
      button.ariaDisabled = String(this.#targets[index] === undefined);
      button.ariaLabel = describe(
        cell,
        flags,
        value?.result === "unknown" ? "unknown" : label?.textContent,
      );
      button.title = value ? `${cell.name}: ${valueText(value)}` : "";
      button.dataset.stone = cell.stone ?? "";
      button.dataset.fate = value ? fate(value.result, board.turn) : "";
      for (const [flag, on] of Object.entries(flags)) button.classList.toggle(flag, on);
      fill(button, label);
    });
    this.#sums.show(marks.sums ? board : null, this.#frames, this.#sides);
    this.#aim(undefined);
    this.#fit();
  }

  /** @param {number} cell */
  focus(cell) {
    this.#buttons[cell].focus({ preventScroll: true });
  }

  /**
   * Cells are built once for a shape, so that the focus stays put from move to move.
   * @param {Board} board
   */
  #build(board) {
    const [width, height, depth = 1, fourth = 1] = board.board.split("x").map(Number);
    this.#shape = board.board;
    this.#sides = { width, height, depth, fourth };
    this.#buttons = board.cells.map((cell, index) => this.#button(cell, index));
    this.#frames = [];
    const layers = chunks(this.#buttons, width * height).map((buttons, layer) => {
      const suffix = board.cells[layer * width * height].name.replace(/^[^:]*:?/, "");
      const name = suffix ? `Layer ${suffix}` : "Board";
      const rows = chunks(buttons, width).map((row) =>
        element(
          "div",
          { role: "row" },
          ...row.map((cell) => element("div", { role: "gridcell" }, cell)),
        ),
      );
      const frame = box("frame");
      this.#frames.push(frame);
      const grid = element("div", { role: "grid", "aria-label": name }, ...rows);
      return box("layer", box("framed", grid, frame), suffix && box("caption", name));
    });
    fill(this.#layers, ...layers);
    this.element.style.setProperty("--width", String(width));
    this.element.style.setProperty("--height", String(height));
  }

  /** @param {Cell} cell @param {number} index */
  #button(cell, index) {
    const { width, height } = this.#sides;
    const [, column, row] = cell.name.match(/^([a-z]+)(\d+)/) ?? [];
    return element("button", {
      type: "button",
      class: "cell",
      tabindex: index === 0 ? 0 : -1,
      "data-name": column + row,
      "data-edge":
        (index % (width * height) < width ? column : "") + (index % width === 0 ? row : ""),
      click: () => {
        const target = this.#targets[index];
        if (target !== undefined) this.#pick(target);
      },
      focus: () =>
        this.#buttons.forEach((button, other) => (button.tabIndex = other === index ? 0 : -1)),
      keydown: (event) => this.#steer(event, index),
      pointerenter: (event) => event.pointerType === "mouse" && this.#aim(this.#targets[index]),
      pointerleave: () => this.#aim(undefined),
    });
  }

  /** @param {KeyboardEvent} event @param {number} from */
  #steer(event, from) {
    const { width, height } = this.#sides;
    const column = from % width;
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowLeft: column > 0 ? -1 : 0,
      ArrowRight: column < width - 1 ? 1 : 0,
      ArrowUp: -width,
      ArrowDown: width,
      Home: -column,
      End: width - 1 - column,
      PageUp: -width * height,
      PageDown: width * height,
    };
    const step = steps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#buttons[from + step]?.focus();
  }

  /** Shows where a stone would land. @param {number | undefined} target */
  #aim(target) {
    this.#buttons.forEach((button, cell) => button.classList.toggle("aimed", cell === target));
  }

  /** @param {number[]} cells */
  #trace(cells) {
    this.#buttons.forEach((button, cell) =>
      button.classList.toggle("traced", cells.includes(cell)),
    );
  }

  /** Arranges the layers in whichever way gives the largest cells. */
  #fit() {
    const { width, height, depth, fourth } = this.#sides;
    const [count, room] = [depth * fourth, this.element.clientWidth];
    const badge = count > 1 || room / width < 50 ? 19 : room / width < 100 ? 26 : 34;
    const { top, right, bottom, left } = this.#sums.margins;
    const beside = LAYER_GAP + badge * (left + right);
    const under = LAYER_GAP + badge * (top + bottom) + (count > 1 ? LAYER_CAPTION : 0);
    const tall = Math.max(innerHeight - HEADROOM, 320);
    const cellFor = (/** @type {number} */ across) => {
      const down = Math.ceil(count / across);
      const byWidth = ((room + LAYER_GAP) / across - beside) / width;
      const byHeight = ((tall + LAYER_GAP) / down - under) / height;
      // Scrolling down is better than cells too small to hit.
      return Math.floor(Math.min(byWidth, Math.max(byHeight, 30), CELL_PIXELS.most));
    };
    const keepsAxes = (/** @type {number} */ across) => fourth === 1 || depth % across === 0;
    const options = Array.from({ length: count }, (_, i) => i + 1).filter(keepsAxes);
    const across = options.reduce((best, next) => (cellFor(next) >= cellFor(best) ? next : best));
    const cell = Math.max(cellFor(across), CELL_PIXELS.least);
    const margins = Object.entries(this.#sums.margins).map(([edge, deep]) => [edge, deep * badge]);
    for (const [name, pixels] of [...Object.entries({ cell, badge, gap: LAYER_GAP }), ...margins]) {
      this.element.style.setProperty(`--${name}`, `${pixels}px`);
    }
    this.element.style.setProperty("--across", String(across));
    this.element.classList.toggle("dense", cell < CELL_PIXELS.roomy);
  }
}

/**
 * The move that picking a cell means: under gravity, the playable cell of its column.
 * @param {Board} board @param {number} picked
 */
function landing({ board, cells, rules }, picked) {
  const stride = rules.includes("gravity")
    ? cells.length / Number(board.split("x").at(-1))
    : cells.length;
  for (let cell = picked % stride; cell < cells.length; cell += stride) {
    if (cells[cell].playable) return cell;
  }
  return undefined;
}

/**
 * A cell as a screen reader says it.
 * @param {Cell} cell @param {Record<string, boolean>} flags @param {string | null} [value]
 */
function describe({ name, stone }, { last, hint, lined }, value) {
  const remarks = [last && "last move", hint && "hint", lined && "in the completed line", value];
  return [name, stone?.toUpperCase() ?? "empty", ...remarks].filter(Boolean).join(", ");
}

/** @param {Value} value @param {Board} board */
function valueLabel({ result, plies, plies_at_most: bound }, { turn }) {
  const word = { win: "Win", loss: "Loss", draw: "Draw", unknown: "?" }[fate(result, turn)];
  const distance = plies ? String(plies) : bound && `≤${bound}`;
  return element(
    "span",
    { class: "value" },
    element("b", {}, word.charAt(0), element("span", { class: "long" }, word.slice(1))),
    distance ? element("small", {}, element("span", { class: "long" }, " in "), distance) : null,
  );
}

/** @template T @param {T[]} items @param {number} size */
const chunks = (items, size) =>
  Array.from({ length: items.length / size }, (_, i) => items.slice(i * size, (i + 1) * size));
