// The tags that grade a move, and what each means.

/** @import {Graded} from "./api.js" */
import { element } from "./dom.js";
import { fate } from "./words.js";

const TAGS = {
  best: { label: "Best", tone: "best", meaning: "No move is better." },
  longest: {
    label: "Longest",
    tone: "unknown",
    meaning: "The game was lost already, and no move lasts longer.",
  },
  sound: {
    label: "Sound",
    tone: "best",
    meaning: "It keeps a win or a draw. Another move may win sooner.",
  },
  lost: {
    label: "Lost",
    tone: "unknown",
    meaning: "The game was lost already. Another move may last longer.",
  },
  inexact: {
    label: "Inexact",
    tone: "inexact",
    meaning: "It keeps the result, but wins more slowly or loses sooner than need be.",
  },
  blunder: {
    label: "Blunder",
    tone: "blunder",
    meaning: "It turns a win into a draw or a loss, or a draw into a loss.",
  },
  missed: { label: "Missed win", tone: "inexact", meaning: "Another move would have won at once." },
  loses: {
    label: "Loses",
    tone: "inexact",
    meaning: "The game is lost after it. Whether it was lost before is not proven.",
  },
  unknown: { label: "Unknown", tone: "unknown", meaning: "Too little is proven to say." },
};

/** @param {{label: string, tone: string, meaning: string}} tag */
const drawTag = ({ label, tone, meaning }) =>
  element("span", { class: `tag ${tone}`, title: meaning }, label);

/** A move's grade or, short of one, what is proven of it. @param {Graded} move */
export function gradeTag({ grade, keeps_result, reason, result, side }) {
  if (grade === "best" && fate(result, side) === "loss") return drawTag(TAGS.longest);
  if (grade !== "unknown") return drawTag(TAGS[grade]);
  if (reason) return drawTag(reason.kind === "missed-win" ? TAGS.missed : TAGS.loses);
  if (!keeps_result) return drawTag(TAGS.unknown);
  return drawTag(fate(result, side) === "loss" ? TAGS.lost : TAGS.sound);
}

export function gradeLegend() {
  const entries = Object.values(TAGS).flatMap((tag) => [
    element("dt", {}, drawTag(tag)),
    element("dd", {}, tag.meaning),
  ]);
  const summary = element("summary", {}, "What the grades mean");
  return element("details", {}, summary, element("dl", { class: "grades" }, ...entries));
}
