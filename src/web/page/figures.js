// Counts and chances that are exact or estimated, and a bar chart of them.

/** @import {Interval, Outcome} from "./api.js" */
import { box, element } from "./dom.js";
import { outcomeText } from "./words.js";

/** @type {Outcome[]} */
export const OUTCOMES = ["x", "draw", "o"];
/** With more bars than this, only some are labelled. */
const ROOMY = 26;

/**
 * An exact number, or an estimate. Those that outgrow a double are strings.
 * @typedef {number | string | Interval} Figure
 * @typedef {{ply: number, total: Figure, parts?: Record<Outcome, Figure> | null}} Bar
 */

/** @param {Figure} figure @returns {Interval} */
const ends = (figure) =>
  typeof figure === "object" ? figure : { value: figure, low: figure, high: figure };

/** @param {Figure} figure */
export const isExact = (figure) => ends(figure).low === ends(figure).high;

/** The logarithm to base 10, also beyond a double's range. @param {number | string} number */
function log(number) {
  const [digits, power = 0] = String(number).split("e");
  return Math.log10(Number(digits)) + Number(power);
}

/** As in 4.53e12. @param {number | string} number @param {number} digits */
function scientific(number, digits) {
  if (log(number) < 6) return Number(number).toLocaleString("en", { maximumFractionDigits: 0 });
  const [lead, power = 0] = String(number).split("e");
  const [rounded, more] = Number(lead)
    .toExponential(digits - 1)
    .split("e");
  return `${rounded}e${Number(power) + Number(more)}`;
}

/** @typedef {(number: number | string, isExact: boolean) => string} Unit */

/** A double holds whole numbers only up to 2⁵³. @type {Unit} */
export const asCount = (number, isExact) =>
  isExact && (typeof number === "string" || Number.isSafeInteger(number))
    ? BigInt(number).toLocaleString("en")
    : scientific(number, 3);

/** @type {Unit} */
export const asChance = (number) => `${(100 * Number(number)).toFixed(1)}%`;

/** @type {Unit} */
export const asLength = (number) => Number(number).toFixed(1);

/** An estimate starts with ≈. @param {Figure} figure @param {Unit} unit */
export const valueText = (figure, unit) =>
  `${isExact(figure) ? "" : "≈ "}${unit(ends(figure).value, isExact(figure))}`;

/** Nothing for an exact figure. @param {Figure} figure @param {Unit} unit */
export function intervalText(figure, unit) {
  const { low, high } = ends(figure);
  return isExact(figure) ? "" : ` (${unit(low, false)} to ${unit(high, false)})`;
}

/** @param {Figure} figure @param {Unit} unit */
export const fullText = (figure, unit) => valueText(figure, unit) + intervalText(figure, unit);

/** @param {number | string} number */
const briefly = (number) =>
  log(number) < 15
    ? new Intl.NumberFormat("en", { notation: "compact" }).format(Number(number))
    : scientific(number, 2);

/** Bars split by outcome, with error bars on the estimates. @param {Bar[]} bars @param {Unit} unit */
export function chart(bars, unit) {
  // Where a sample saw nothing, its interval is a loose bound, which would flatten the rest.
  const seen = bars.map(({ total }) => ends(total)).filter(({ value }) => Number(value) > 0);
  const top = Math.max(-9, ...seen.map(({ value, high }) => Math.min(log(high), log(value) + 0.3)));
  const share = (/** @type {number | string} */ number) => Math.min(1, 10 ** (log(number) - top));
  const step = bars.length > ROOMY ? 5 * Math.ceil(bars.length / 60) : 1;

  /** @param {string} kind @param {string} name @param {Figure} figure */
  function segment(kind, name, figure) {
    const made = element("i", { class: kind, title: `${name}: ${fullText(figure, unit)}` });
    made.style.setProperty("--share", String(share(ends(figure).value)));
    return Number(ends(figure).value) > 0 && made;
  }

  const columns = bars.map(({ ply, total, parts }) => {
    const { value, low, high } = ends(total);
    const error = !isExact(total) && element("b");
    const label = unit === asCount ? briefly(value) : unit(value, true);
    const bar = box(
      "bar",
      element("small", {}, step === 1 && Number(value) > 0 && label),
      ...(parts
        ? OUTCOMES.map((outcome) =>
            segment(outcome, outcomeText(outcome), parts[outcome]),
          ).reverse()
        : [segment("unsplit", `Ply ${ply}`, total)]),
      element("span", {}, ply % step === 0 && String(ply), error),
    );
    bar.style.setProperty("--low", String(share(low)));
    bar.style.setProperty("--high", String(share(high)));
    return bar;
  });
  const keys = [
    ...(bars.some(({ parts }) => parts) ? OUTCOMES.map((kind) => [kind, outcomeText(kind)]) : []),
    ...(bars.some(({ parts }) => !parts) ? [["unsplit", "Not split by result"]] : []),
  ].map(([kind, name]) => element("span", {}, element("i", { class: kind }), name));
  const named = { role: "img", "aria-label": "A bar chart of the numbers below" };
  return [
    element("div", { class: step > 1 ? "chart crowded" : "chart", ...named }, ...columns),
    box("legend", ...keys, !bars.every(({ total }) => isExact(total)) && "⌶ 95% interval"),
  ];
}
