// A game's statistics by ply: exact where they can be counted, and sampled where not.

/** @import {Positions, Stats} from "./api.js" */
/** @import {Visit} from "./dom.js" */
/** @import {Bar, Figure, Unit} from "./figures.js" */
import * as api from "./api.js";
import {
  Message,
  announce,
  box,
  button,
  card,
  choices,
  download,
  element,
  fill,
  latestOnly,
  note,
  table,
  tile,
} from "./dom.js";
import {
  OUTCOMES,
  asChance,
  asCount,
  asLength,
  chart,
  fullText,
  intervalText,
  valueText,
} from "./figures.js";
import { linkTo, readSetup, showAddress } from "./links.js";
import { Download } from "./pictures.js";
import { Picker } from "./picker.js";
import { gameName, kindOf, outcomeText } from "./words.js";

/**
 * @typedef {object} Measure
 * @property {string} label
 * @property {string} caption
 * @property {Unit} unit
 * @property {(stats: Stats) => Bar[]} bars
 */

/** @param {number} ply @param {Positions} positions @returns {Bar} */
const counted = (ply, { total, by_result }) => ({ ply, total, parts: by_result });

/** @type {Record<string, Measure>} */
const MEASURES = {
  positions: {
    label: "Positions",
    caption: "Reachable positions by the number of stones, split by the result of perfect play.",
    unit: asCount,
    bars: ({ estimates, by_ply }) =>
      estimates?.by_ply.map(({ ply, positions, by_result }) => ({
        ply,
        total: positions,
        parts: by_result,
      })) ?? by_ply.map(({ ply, positions }) => counted(ply, positions)),
  },
  distinct: {
    label: "Up to symmetry",
    caption:
      "The same as Positions, but rotations and reflections count once. Only plies that were counted show.",
    unit: asCount,
    bars: ({ by_ply }) =>
      by_ply.map((counts) => counted(counts.ply, counts.positions_up_to_symmetry)),
  },
  games: {
    label: "Games",
    caption: "Move sequences by their length, split by how they end.",
    unit: asCount,
    bars: ({ estimates, by_ply }) => [
      ...by_ply.map(({ ply, games }) => ({ ply, total: games.total, parts: games })),
      ...(estimates?.by_ply ?? [])
        .slice(by_ply.length)
        .map(({ ply, games }) => ({ ply, total: games })),
    ],
  },
  random: {
    label: "Random play",
    caption: "How long a game lasts when every move is drawn at random.",
    unit: asChance,
    bars: ({ estimates, by_ply, random_play }) =>
      random_play
        ? by_ply.map(({ ply, random_play: parts }) => ({
            ply,
            total: parts ? parts.x + parts.o + parts.draw : 0,
            parts,
          }))
        : (estimates?.by_ply ?? []).map(({ ply, random_length }) => ({
            ply,
            total: random_length,
          })),
  },
};

/** @param {Visit} visit */
export async function showStatistics({ root, query, signal }) {
  const [results, problem, latest] = [box("stack"), new Message(), latestOnly(signal)];
  const picker = new Picker(count);
  let measure = "positions";

  /** @returns {Promise<void>} */
  function count() {
    return problem.guard(async () => {
      const signal = latest();
      fill(results);
      const { kind } = picker;
      fill(results, note("Counting… A large game is sampled, which takes some seconds."));
      const stats = await api.stats(kind, signal).finally(() => signal.aborted || fill(results));
      const positions = stats.estimates
        ? stats.estimates.positions
        : stats.random_play && stats.positions?.total;
      if (!positions) throw new Error("the count did not finish within the time limit");
      showAddress(linkTo("statistics", kindOf(stats)));
      const figure = box("stack", ...byPly(stats, MEASURES[measure]));
      const labels = Object.fromEntries(
        Object.entries(MEASURES).map(([key, { label }]) => [key, label]),
      );
      const switcher = choices("Count", labels, measure, (chosen) => {
        measure = chosen;
        fill(figure, ...byPly(stats, MEASURES[measure]));
      });
      const name = ["linesum", stats.board, `k${stats.k}`, ...stats.rules].join("-");
      const save = button("Download CSV", () => download(`${name}.csv`, "text/csv", stats.csv));
      const picture = new Download("Download picture", name, () => stats, signal);
      const buttons = box("buttons", save, picture.button);
      fill(
        results,
        totals(stats),
        stats.estimates &&
          note(
            "A figure with ≈ is estimated from a sample, and has a 95% interval. The others are exact.",
          ),
        card(`${gameName(stats)}, by ply`, switcher, figure, picture.problem.element, buttons),
      );
      announce(`${gameName(stats)} has ${valueText(positions, asCount)} positions.`);
    }, count);
  }

  const kind = kindOf(await api.board(readSetup(query), signal));
  const heading = box(
    "stage",
    element("h1", {}, "Statistics"),
    note("Every position and every game: counted where they can be, and else sampled."),
  );
  fill(root, box("stack", box("masthead", heading, picker.element), problem.element, results));
  picker.show(kind);
  await count();
}

/** @param {Stats} stats */
function totals({ estimates, ...stats }) {
  /** @param {Figure | null | undefined} figure @param {Unit} unit @param {string} caption */
  const shown = (figure, unit, caption) =>
    figure !== null &&
    figure !== undefined &&
    tile(valueText(figure, unit), caption + intervalText(figure, unit));
  return box(
    "tiles",
    tile(stats.result === "unknown" ? "Unknown" : outcomeText(stats.result), "with perfect play"),
    shown(stats.positions?.total ?? estimates?.positions, asCount, "positions"),
    shown(stats.positions_up_to_symmetry?.total, asCount, "up to symmetry"),
    shown(stats.games?.total ?? estimates?.games, asCount, "games"),
    shown(stats.perfect_games, asCount, "perfect games"),
    shown(stats.random_play?.x ?? estimates?.random_play.x, asChance, "random X wins"),
    shown(stats.random_length ?? estimates?.random_length, asLength, "plies in random play"),
  );
}

/** A chart, and the same numbers as a table. @param {Stats} stats @param {Measure} measure */
function byPly(stats, measure) {
  const [bars, { caption, unit }] = [measure.bars(stats), measure];
  const numbers = table(
    ["Ply", ...OUTCOMES.map(outcomeText), "Total"],
    bars.map(({ ply, parts, total }) => [
      String(ply),
      ...OUTCOMES.map((outcome) => (parts ? fullText(parts[outcome], unit) : "?")),
      fullText(total, unit),
    ]),
  );
  return [
    note(caption),
    ...chart(bars, unit),
    element("details", { class: "numbers" }, element("summary", {}, "The numbers"), numbers),
  ];
}
