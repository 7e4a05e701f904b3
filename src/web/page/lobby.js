// Choosing a new game, or one to go on with.

/** @import {Board, Player, Summary} from "./api.js" */
/** @import {Visit} from "./dom.js" */
import * as api from "./api.js";
import { BoardView } from "./board.js";
import {
  Problem,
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
  const [{ players }, { games }] = await Promise.all([
    api.players(signal),
    api.games({ over: "false", limit: "4" }, signal),
  ]);
  const chosen = preferences();
  const [title, rule, problem] = [element("h1", {}, "Play"), note(), new Problem()];
  const boardView = new BoardView((cell) => start(board?.cells[cell].name), signal);
  const picker = new Picker(preview);
  const player = playerSelect(players, chosen.player);
  const latest = latestOnly(signal);
  /** @type {Board | undefined} */
  let board;
  let starting = false;

  async function preview() {
    await problem.guard(async () => {
      board = await api.board(picker.kind, latest());
      const invitation = chosen.side === "x" ? " Pick a cell to begin." : "";
      fill(title, gameName(board));
      fill(rule, ruleText(board), invitation);
      boardView.show(board, { locked: chosen.side !== "x" });
    });
  }

  /** @param {string} [firstMove] */
  async function start(firstMove) {
    if (starting) return;
    starting = true;
    await problem.guard(async () => {
      const wanted = {
        ...picker.kind,
        side: chosen.side,
        level: chosen.level,
        player: Number(player.value) || null,
      };
      const game = await api.startGame(wanted);
      prefer({ ...wanted, board: game.board });
      if (firstMove) await api.move(game, firstMove, signal);
      location.hash = `#/play/${game.id}`;
    });
    starting = false;
  }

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
    card("Unfinished", element("ul", { class: "rows" }, ...games.map(resumeLink)));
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
    element("a", { href: `#/play/${game.id}` }, element("span", {}, gameName(game)), " ", details),
  );
}
