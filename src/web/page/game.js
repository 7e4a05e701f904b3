// A game against the computer. The server holds the game; this shows it and sends moves.

/** @import {Game, Hint, Review} from "./api.js" */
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
import { linkTo } from "./links.js";
import { exploreLink, moveList, reviewOf, verdict } from "./review.js";
import { LEVELS, fate, gameName, kindOf, ruleText, valueText } from "./words.js";

/** @param {Visit} visit */
export async function showGame({ root, id, signal }) {
  await new GameView(await api.game(Number(id), signal), signal).open(root);
}

class GameView {
  #game;
  #signal;
  #latest;
  #board;
  /** @type {Hint | undefined} */
  #hint;
  /** @type {Review | undefined} */
  #review;
  /** A move or an undo is on its way, so the revision shown is about to be stale. */
  #sending = false;
  #problem = new Problem();
  #status = element("p", { class: "status" });
  #remark = note();
  #history = box("history");
  #explore = element("a", { class: "button" }, "Explore");
  #undo = button("Undo", () => this.#send((signal) => api.undo(this.#game, signal)));
  #askHint = button("Hint", () => this.#findHint());
  #rematch = button("Play again", () => this.#playAgain(), { class: "primary" });
  #sums = element("input", { type: "checkbox", change: () => this.#draw() });

  /** @param {Game} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.#game = game;
    this.#signal = signal;
    this.#latest = latestOnly(signal);
    const play = (/** @type {number} */ cell) =>
      this.#send((signal) => api.move(this.#game, this.#game.cells[cell].name, signal));
    this.#board = new BoardView(play, signal);
  }

  /** @param {HTMLElement} root */
  async open(root) {
    const { player, side, level } = this.#game;
    const name = element("bdi", {}, player?.name ?? "Guest");
    const who = player ? element("a", { href: `#/players/${player.id}` }, name) : name;
    const controls = element(
      "section",
      { class: "card", "aria-label": "This game" },
      this.#status,
      this.#remark,
      this.#problem.element,
      box("buttons", this.#undo, this.#askHint, this.#rematch, this.#explore),
      box(
        "ticks",
        element("label", {}, this.#sums, "Show line sums"),
        element("a", { href: "#/play" }, "New game"),
      ),
    );
    const rule = note(
      ruleText(this.#game),
      " ",
      who,
      ` plays ${side.toUpperCase()} against the ${LEVELS[level]?.toLowerCase()} level.`,
    );
    const stage = box("stage", element("h1", {}, gameName(this.#game)), rule, this.#board.element);
    fill(root, box("split", stage, box("panel", controls, this.#history)));
    shortcuts({ u: this.#undo, h: this.#askHint }, this.#signal);
    const catchUp = () => document.hidden || this.#sending || this.#reload();
    document.addEventListener("visibilitychange", catchUp, { signal: this.#signal });
    this.#draw();
    if (!this.#game.over) this.#board.focus(this.#game.moves.at(-1)?.cell ?? 0);
    await this.#work((signal) => this.#advance(this.#game, signal));
  }

  /**
   * Calls off whatever else is under way. If another tab got there first, shows the game as it is.
   * @param {(signal: AbortSignal) => Promise<unknown>} task @returns {Promise<void>}
   */
  #work(task) {
    const signal = this.#latest();
    const attempt = async () => {
      try {
        await task(signal);
      } catch (error) {
        if (!(error instanceof api.Refusal && error.status === 409)) throw error;
        const game = await api.game(this.#game.id, signal);
        this.#problem.say(
          "This game has moved on, perhaps in another tab. Here it is as it stands.",
        );
        await this.#advance(game, signal);
      }
    };
    return this.#problem.guard(attempt, () => this.#reload());
  }

  #reload() {
    return this.#work(async (signal) =>
      this.#advance(await api.game(this.#game.id, signal), signal),
    );
  }

  /** @param {(signal: AbortSignal) => Promise<Game>} change */
  async #send(change) {
    if (this.#sending) return;
    const setSending = (/** @type {boolean} */ sending) => {
      this.#sending = sending;
      this.#draw();
    };
    setSending(true);
    await this.#work(async (signal) => {
      const game = await change(signal).finally(() => setSending(false));
      await this.#advance(game, signal);
    });
  }

  /**
   * Shows a game, then asks for what follows by itself: the computer's move, or the review.
   * @param {Game} game @param {AbortSignal} signal @returns {Promise<void>}
   */
  async #advance(game, signal) {
    this.#game = game;
    this.#hint = undefined;
    this.#draw();
    announce(`${lastMoveText(game)} ${statusText(game)}`);
    if (game.over && !this.#review) {
      this.#review = await api.review(game, signal);
      this.#draw();
      announce(`${lastMoveText(game)} ${statusText(game)}. ${verdict(game, this.#review)}`);
    } else if (!game.over && game.turn !== game.side) {
      await this.#advance(await api.reply(game, signal), signal);
    }
  }

  #findHint() {
    fill(this.#remark, "Looking for a good move…");
    return this.#work(async (signal) => {
      this.#hint = await api.hint(this.#game, signal).finally(() => this.#draw());
      this.#draw();
      announce(this.#remark.textContent ?? "");
    });
  }

  #playAgain() {
    const { player, side, level } = this.#game;
    return this.#problem.guard(async () => {
      const next = await api.startGame({
        ...kindOf(this.#game),
        player: player?.id ?? null,
        side,
        level,
      });
      location.hash = `#/play/${next.id}`;
    });
  }

  #draw() {
    const [game, hint] = [this.#game, this.#hint];
    const myTurn = !game.over && game.turn === game.side && !this.#sending;
    const last = game.moves.at(-1)?.name;
    this.#board.show(game, { last, hint: hint?.cell, locked: !myTurn, sums: this.#sums.checked });
    fill(this.#status, statusText(game));
    this.#status.dataset.stone = game.outcome ?? game.turn;
    fill(this.#remark, hint ? hintText(hint) : lastMoveText(game));
    enable(this.#undo, !game.over && game.moves.some((move) => move.side === game.side));
    enable(this.#askHint, myTurn);
    this.#undo.hidden = this.#askHint.hidden = game.over;
    this.#rematch.hidden = !game.over;
    this.#explore.href =
      game.moves.length > 0 ? exploreLink(game) : linkTo("explore", kindOf(game));
    const moves = game.moves.length > 0 && card(game.over ? "Reviewing…" : "Moves", moveList(game));
    fill(this.#history, this.#review ? reviewOf(game, this.#review) : moves);
  }
}

/** @param {Game} game */
function statusText({ outcome, side, turn }) {
  if (!outcome) return turn === side ? "Your move" : "The computer is thinking…";
  return { win: "You win", loss: "The computer wins", draw: "A draw", unknown: "" }[
    fate(outcome, side)
  ];
}

/** @param {Game} game */
function lastMoveText({ moves, side, lines, cells }) {
  const last = moves.at(-1);
  if (!last) return "Click a cell, or use the arrow keys and Enter.";
  const line = lines.find(({ complete }) => complete)?.cells.map((cell) => cells[cell].name);
  const completing = line ? `, completing ${line.join(" ")}` : "";
  return `${last.side === side ? "You" : "The computer"} played ${last.name}${completing}.`;
}

/** @param {Hint} hint */
function hintText(hint) {
  if (hint.result === "unknown") return `Try ${hint.name}. It looks best, but is not proven.`;
  return `Try ${hint.name}. ${valueText(hint)} with perfect play.`;
}
