// A game's moves as a list, and graded once it is over.

/** @import {Game, Review} from "./api.js" */
import { box, card, element, note } from "./dom.js";
import { linkTo } from "./links.js";
import { kindOf, valueText } from "./words.js";

/** @type {Record<string, string>} */
const GRADES = { best: "Best", inexact: "Inexact", blunder: "Blunder", unknown: "Unknown" };
/** On a large board dozens of moves can be equally good. */
const MOST_NAMED = 4;

/** @param {Game} game @param {number} [at] */
export const exploreLink = (game, at) =>
  linkTo("explore", { ...kindOf(game), after: game.moves.map(({ name }) => name) }, at);

/** @param {Game} game */
export function moveList({ moves }) {
  const items = moves.map(({ name, side, proven }) =>
    element("li", { class: "move", "data-stone": side }, name, proven === false && "*"),
  );
  const unproven = moves.some(({ proven }) => proven === false);
  return box(
    "stack",
    element("ol", { class: "chips" }, ...items),
    unproven && note("* Not proven to be best."),
  );
}

/** @param {Game} game @param {Review} review */
export function verdict(game, { first_blunder: number, moves }) {
  if (number === null) {
    const certain = moves.every(({ grade }) => grade !== "unknown");
    return certain
      ? "Neither side blundered."
      : "No blunder was found, but some moves could not be solved in time.";
  }
  const { name, side } = game.moves[number - 1];
  const whose = side === game.side ? "your" : "the computer’s";
  return `The first blunder was ${whose} ${name}, move ${number}.`;
}

/** @param {Game} game @param {Review} review */
export function reviewOf(game, review) {
  const rows = review.moves.map((move, ply) => {
    const better = ["inexact", "blunder"].includes(move.grade)
      ? move.best.map(({ name }) => name)
      : [];
    const advice = better.slice(0, MOST_NAMED).join(", ") + (better.length > MOST_NAMED ? "…" : "");
    const link = element(
      "a",
      { href: exploreLink(game, ply), title: "Explore the position before this move" },
      element(
        "span",
        { class: "move", "data-stone": game.moves[ply].side },
        `${ply + 1}. ${move.name}`,
      ),
      element(
        "small",
        {},
        move.result !== "unknown" && valueText(move),
        advice && element("b", {}, ` Better: ${advice}`),
      ),
      element("span", { class: `tag ${move.grade}` }, GRADES[move.grade]),
    );
    return element("li", {}, link);
  });
  return card(
    "Review",
    note(verdict(game, review)),
    element("ol", { class: "rows review" }, ...rows),
  );
}
