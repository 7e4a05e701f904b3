// Choosing a new game, or one to go on with.

/** @import {Board, Player, Summary} from "./api.js" */
/** @import {Visit} from "./dom.js" */
import * as api from "./api.js";
import { BoardView } from "./board.js";
import {
  Message,
  box,
  card,
  choices,
  element,
  field,
  fill,
  form,
  latestOnly,
  note,
} from "./dom.js";
import { prefer, preferences } from "./links.js";
import { Picker } from "./picker.js";
import { LEVELS, counted, gameName, ruleText } from "./words.js";

/** @param {Visit} visit */
export async function showLobby({ root, signal }) {
  const [{ players }, { games, more }] = await Promise.all([
    api.players(signal),
    api.games({ over: "false", order: "played", limit: "4" }, signal),
  ]);
  const chosen = preferences();
  const [title, rule, problem] = [element("h1", {}, "Play"), note(), new Message()];
  const boardView = new BoardView(start, signal);
  const picker = new Picker(preview);
  const player = playerSelect(players, chosen.player);
  const latest = latestOnly(signal);
  const startGame = api.gameStarter();
  /** @type {Board | undefined} */
  let board;
  let starting = false;

  /** The board on show is of the last choice, so it takes no move until the next is shown. */
  function outdate() {
    if (board) boardView.show(board, { locked: true });
    return latest();
  }

  /** @returns {Promise<void>} */
  function preview() {
    const signal = outdate();
    return picker.problem.guard(async () => {
      board = await api.board(picker.kind, signal);
      const invitation = chosen.side === "x" ? " Pick a cell to begin." : "";
      fill(title, gameName(board));
      fill(rule, ruleText(board), invitation);
      boardView.show(board, { locked: chosen.side !== "x" });
    }, preview);
  }

  /** @param {number} [move] The first, if it was picked on the board. @returns {Promise<void>} */
  async function start(move) {
    if (starting) return;
    const begin = async () => {
      const { side, level } = chosen;
      const wanted = { ...picker.kind, side, level, player: Number(player.value) || null };
      starting = true;
      const game = await startGame({ ...wanted, move }).catch((error) => {
        starting = false;
        throw error;
      });
      prefer(wanted);
      location.hash = `#/play/${game.id}`;
    };
    picker.problem.say();
    await problem.guard(begin, () => start(move));
  }

  // Typing that ends as it began fires no change, so leaving a field shows the board again too.
  picker.element.addEventListener("input", ({ target }) => isTyped(target) && outdate());
  picker.element.addEventListener("input", () => problem.say());
  picker.element.addEventListener("focusout", ({ target }) => isTyped(target) && preview());
  const settings = form(
    start,
    picker.element,
    choices("Your side", { x: "X, first", o: "O, second" }, chosen.side, (side) => {
      chosen.side = side;
      preview();
    }),
    choices("Level", LEVELS, chosen.level, (level) => (chosen.level = level)),
    field("Player", player),
    players.length === 0 &&
      note(element("a", { href: "#/players" }, "Add a player"), " to keep a record."),
    problem.element,
    element("button", { class: "primary" }, "Start game"),
  );
  const unfinished =
    games.length > 0 &&
    card(
      "Unfinished",
      element("ul", { class: "rows games" }, ...games.map(resumeLink)),
      more && element("a", { href: "#/players?over=false" }, "All unfinished games"),
    );
  fill(
    root,
    box(
      "split",
      box("stage", title, rule, boardView.element),
      box("panel", card("New game", settings), unfinished),
    ),
  );
  picker.show(chosen);
  await preview();
}

/** @param {EventTarget | null} target */
const isTyped = (target) => target instanceof HTMLInputElement && target.type === "text";

/** @param {Player[]} players @param {number | null} chosen */
function playerSelect(players, chosen) {
  const options = players.map(({ id, name }) =>
    element("option", { value: id, selected: id === chosen }, name),
  );
  return element("select", {}, element("option", { value: "" }, "Guest"), ...options);
}

/** @param {Summary} game */
function resumeLink(game) {
  const who = element("bdi", {}, game.player?.name ?? "Guest");
  const details = element("small", {}, who, ` · ${counted(game.moves_played, "move")}`);
  return element(
    "li",
    {},
    element("a", { href: `#/play/${game.id}` }, element("span", {}, gameName(game), " ", details)),
  );
}
