// A game against the computer. The server holds the game; this shows it and sends moves.

/** @import {Game, Hint} from "./api.js" */
/** @import {Visit} from "./dom.js" */
/** @import {Moment} from "./review.js" */
import * as api from "./api.js";
import { BoardView } from "./board.js";
import { Message, announce, box, button, element, enable, fill, latestOnly, note } from "./dom.js";
import { chancesText } from "./estimates.js";
import { REPEATS_SLOWLY, shortcuts } from "./keys.js";
import { ReviewPanel, exploreLink } from "./review.js";
import { FOULS, LEVELS, emptyCount, fate, gameName, kindOf, ruleText, valueText } from "./words.js";

/**
 * @typedef {"move" | "retreat" | "reply" | "hint"} Action A retreat is an undo or a resignation.
 * @typedef {(game: Game, signal: AbortSignal) => Promise<Game>} Request
 */

/** @param {Visit} visit */
export async function showGame({ root, id, signal }) {
  new GameView(await api.game(Number(id), signal), signal).open(root);
}

class GameView {
  #game;
  #signal;
  #latest;
  #board;
  #review;
  /** @type {Hint | undefined} */
  #hint;
  /** A mistake that the review shows in place of the last position. @type {Moment | undefined} */
  #moment;
  /** What the server is being asked. @type {Action | undefined} */
  #action;
  /** Ends when the player's last move is stored, or has failed. */
  #moved = Promise.resolve();
  #startGame = api.gameStarter();
  #problem = new Message();
  #notice = new Message("notice");
  #caption = note();
  #status = element("p", { class: "status" });
  #remark = note();
  #explore = element("a", { class: "button" }, "Explore");
  #undo = button("Undo", () => this.#takeBack());
  #askHint = button("Hint", () =>
    this.#send("hint", (game, signal) => this.#findHint(game, signal)),
  );
  #rematch = button("Play again", () => this.#playAgain(), { class: "primary" });
  #resign = button("Resign", () => this.#giveUp(), { class: "plain" });
  #remove = button("Delete", () => this.#delete(), { class: "plain danger" });
  #toEnd = button("Show the last position", () => this.#showMoment(), { class: "plain" });
  #sums = element("input", { type: "checkbox", change: () => this.#draw() });

  /** @param {Game} game @param {AbortSignal} signal */
  constructor(game, signal) {
    this.#game = game;
    this.#signal = signal;
    this.#latest = latestOnly(signal);
    this.#board = new BoardView((cell) => this.#play(cell), signal, REPEATS_SLOWLY);
    this.#review = new ReviewPanel(signal, (moment) => this.#showMoment(moment));
  }

  /** @param {HTMLElement} root */
  open(root) {
    const controls = element(
      "section",
      { class: "card", "aria-label": "This game" },
      this.#status,
      this.#remark,
      this.#notice.element,
      this.#problem.element,
      box("buttons", this.#undo, this.#askHint, this.#rematch, this.#explore),
      box("ticks", element("label", {}, this.#sums, "Show line sums")),
      box("ticks", element("a", { href: "#/play" }, "New game"), this.#resign, this.#remove),
    );
    const title = element("h1", {}, gameName(this.#game));
    const stage = box("stage", title, this.#caption, this.#board.element);
    fill(root, box("split", stage, box("panel", controls, this.#review.element)));
    shortcuts({ u: this.#undo, h: this.#askHint }, this.#signal);
    document.addEventListener("visibilitychange", () => this.#catchUp(), { signal: this.#signal });
    this.#show(this.#game);
    if (!this.#game.over) this.#board.focus(this.#game.moves.at(-1)?.cell ?? 0);
  }

  /** Shows a game, and asks for the computer's move if that is next. @param {Game} game */
  #show(game) {
    if (game.revision !== this.#game.revision) this.#hint = undefined;
    this.#game = game;
    this.#action = undefined;
    if (!game.over && game.turn !== game.side) this.#send("reply", api.reply);
    this.#draw();
    this.#review.show(game);
    announce(`${this.#remark.textContent} ${this.#status.textContent}`);
  }

  /**
   * Calls off whatever else is under way. Try again sends the same request.
   * @param {Action} action @param {Request} request @returns {Promise<void>}
   */
  #send(action, request, isRepeat = false) {
    const signal = this.#latest();
    const attempt = async () => {
      if (action !== "reply") this.#notice.say();
      this.#action = action;
      this.#draw();
      try {
        this.#show(await this.#settle(action, request, isRepeat, signal));
      } catch (error) {
        if (!signal.aborted) this.#action = undefined;
        this.#draw();
        throw error;
      }
    };
    return this.#problem.guard(attempt, () => this.#send(action, request, true));
  }

  /**
   * The game after a request or, if it had moved on before that, as it stands.
   * @param {Action} action @param {Request} request @param {boolean} isRepeat
   * @param {AbortSignal} signal
   */
  async #settle(action, request, isRepeat, signal) {
    const seen = this.#game;
    try {
      return await request(seen, signal);
    } catch (error) {
      if (!api.isRefusal(error, 409)) throw error;
    }
    const game = await api.game(seen.id, signal);
    if (action === "retreat" && isReplyTo(seen, game)) {
      // The reply was stored just as it was called off.
      if (!game.over) return request(game, signal);
      this.#notice.say("The reply came first, and it ended the game.");
    } else if (!isRepeat) {
      // A repeat is no surprise: the first try may have arrived although its answer did not.
      this.#notice.say("This game has moved on, perhaps in another tab. Here it is as it stands.");
    }
    return game;
  }

  /** A failure is not worth a message here, since the next move would meet it too. */
  async #catchUp() {
    if (document.hidden || this.#action) return;
    const game = await api.game(this.#game.id, this.#signal).catch(() => this.#game);
    if (this.#action || game.revision <= this.#game.revision) return;
    this.#problem.say();
    this.#show(game);
  }

  /** @param {number} cell */
  #play(cell) {
    this.#moved = this.#send("move", (game, signal) => api.move(game, cell, signal));
  }

  /** A move that is still on its way is taken back once it has arrived. */
  async #takeBack() {
    if (this.#action === "move") {
      const { revision } = this.#game;
      await this.#moved;
      if (this.#game.revision === revision || this.#game.over || this.#isRetreating) return;
    }
    await this.#send("retreat", api.undo);
  }

  get #isRetreating() {
    return this.#action === "retreat";
  }

  /** @type {Request} */
  async #findHint(game, signal) {
    this.#hint = await api.hint(game, signal);
    return game;
  }

  #giveUp() {
    if (confirm("Resign this game? It will count as lost.")) this.#send("retreat", api.resign);
  }

  #delete() {
    if (!confirm("Delete this game? This cannot be undone.")) return;
    const remove = async () => {
      await api.removeGame(this.#game.id);
      location.replace("#/play");
    };
    const attempt = () => this.#problem.guard(remove, attempt);
    attempt();
  }

  /** @returns {Promise<void>} */
  #playAgain() {
    const { player, side, level } = this.#game;
    const start = async () => {
      enable(this.#rematch, false);
      const wanted = { ...kindOf(this.#game), player: player?.id ?? null, side, level };
      const next = await this.#startGame(wanted).catch((error) => {
        enable(this.#rematch, true);
        throw error;
      });
      location.hash = `#/play/${next.id}`;
    };
    return this.#problem.guard(start, () => this.#playAgain());
  }

  /** @param {Moment} [moment] */
  #showMoment(moment) {
    this.#moment = moment;
    this.#draw();
    this.#board.focus((moment ?? this.#game.moves.at(-1))?.cell ?? 0);
    this.#board.reveal();
    announce(moment?.text ?? "The last position.");
  }

  #draw() {
    const [game, hint, moment, action] = [this.#game, this.#hint, this.#moment, this.#action];
    const isChanging = action === "move" || action === "retreat";
    const myTurn = !game.over && game.turn === game.side && !isChanging;
    const marks = { locked: !myTurn, sums: this.#sums.checked, last: game.moves.at(-1)?.name };
    this.#board.show(moment?.board ?? game, { ...marks, ...(moment?.marks ?? hintMarks(hint)) });
    fill(this.#caption, ...(moment ? [moment.text, " ", this.#toEnd] : introduction(game)));
    fill(this.#status, statusText(game, action));
    this.#status.dataset.stone = game.outcome ?? game.turn;
    const remark = hint ? hintText(hint, game) : lastMoveText(game);
    fill(this.#remark, action === "hint" ? "Looking for a good move…" : remark);
    const hasMoved = action === "move" || game.moves.some((move) => move.side === game.side);
    enable(this.#undo, !game.over && hasMoved && !this.#isRetreating);
    enable(this.#askHint, myTurn && action !== "hint");
    enable(this.#resign, !isChanging);
    this.#undo.hidden = this.#askHint.hidden = this.#resign.hidden = game.over;
    this.#rematch.hidden = !game.over;
    this.#explore.href = exploreLink(game);
  }
}

/** Whether the computer's move is all that has happened. @param {Game} seen @param {Game} now */
const isReplyTo = (seen, now) =>
  seen.turn !== seen.side &&
  now.revision === seen.revision + 1 &&
  now.moves.length === seen.moves.length + 1;

/** @param {Game} game */
function introduction(game) {
  const { player, side, level } = game;
  const name = element("bdi", {}, player?.name ?? "Guest");
  return [
    `${ruleText(game)} `,
    player ? element("a", { href: `#/players/${player.id}` }, name) : name,
    ` plays ${side.toUpperCase()} against the ${LEVELS[level]?.toLowerCase()} level.`,
  ];
}

/** @param {Game} game @param {Action} [action] */
function statusText({ outcome, resigned, side, turn }, action) {
  if (resigned) return "You resigned";
  if (outcome) {
    return { win: "You win", loss: "The computer wins", draw: "A draw", unknown: "" }[
      fate(outcome, side)
    ];
  }
  if (turn === side) return "Your move";
  return action ? "The computer is thinking…" : "The computer has not moved";
}

/** @param {Game} game */
function lastMoveText({ moves, side, turn, over, foul, lines, cells }) {
  const last = moves.at(-1);
  if (!last) return turn === side && !over ? "Click a cell, or use the arrow keys and Enter." : "";
  const line = lines.find(({ complete }) => complete)?.cells.map((cell) => cells[cell].name);
  const completing = line ? `, completing ${line.join(" ")}` : "";
  const ending = foul ? `, which makes ${FOULS[foul].text} and is forbidden` : completing;
  return `${last.side === side ? "You" : "The computer"} played ${last.name}${ending}.`;
}

/** @param {Hint} [hint] */
function hintMarks(hint) {
  if (!hint) return {};
  const win = hint.continuation.length > 0 ? [hint, ...hint.continuation] : [];
  return { hint: hint.cell, stakes: hint.reason?.lines, win, candidates: hint.candidates };
}

/** @param {Hint} hint @param {Game} game */
function hintText(hint, game) {
  const why = hint.reason && `It ${hint.reason.text}.`;
  const value =
    hint.result === "unknown"
      ? `The result is not proven. ${chancesText(hint.candidates ?? [])}`
      : `${valueText(hint, emptyCount(game))} with perfect play.`;
  return [`Try ${hint.name}.`, why, value].filter(Boolean).join(" ");
}
