/** The room's answers to a question, as a histogram. */
import { ticks } from "../../vendor/d3.js";
import { html, nothing } from "../../vendor/lit.js";
import { counted, significant, tick } from "../common/format.js";

/**
 * @typedef {{prompt: string, revealed: boolean, answer: number | null, answers: number[]}} Question
 * @typedef {{label: string, from: number, to: number}} Bin
 */

const BINS = 8;

/**
 * Round-numbered bins over most of the values, so that a wild guess does not squash the rest.
 * @param {number[]} values sorted @returns {Bin[]}
 */
function rangesOf(values) {
  const [lower, upper] = [0.25, 0.75].map((share) => values[Math.floor(share * values.length)]);
  const reach = 3 * (upper - lower || Math.abs(upper) || 1);
  const usual = values.filter((value) => value >= lower - reach && value <= upper + reach);
  const marks = ticks(usual[0], usual[usual.length - 1], BINS - 2);
  const edges = [-Infinity, ...(marks.length ? marks : [lower]), Infinity];
  return edges.slice(1).map((to, index) => {
    const from = edges[index];
    if (!index) return { label: `below ${tick(to)}`, from, to };
    return { label: `${tick(from)} ${to === Infinity ? "and up" : `to ${tick(to)}`}`, from, to };
  });
}

/** A bar for each answer, to three figures, unless there are too many. @param {Question} question */
function barsOf({ answers, answer }) {
  const rounded = (/** @type {number} */ value) => Number(value.toPrecision(3));
  const values = answers.map(rounded).sort((a, b) => a - b);
  const distinct = [...new Set(values)];
  const bins =
    distinct.length > BINS
      ? rangesOf(values)
      : distinct.map((value) => ({ label: tick(value), from: value, to: value }));
  return bins.map(({ label, from, to }) => {
    const holds = (/** @type {number} */ value) => value === from || (value > from && value < to);
    const right = answer !== null && holds(rounded(answer));
    return { label, count: values.filter(holds).length, right };
  });
}

/** Goes inside a `.spread`. @param {string} name @param {{label: string, count: number, right?: boolean}[]} bars */
export function barsView(name, bars) {
  const most = Math.max(...bars.map((bar) => bar.count));
  return html`<ol aria-label=${name}>
    ${bars.map(
      ({ label, count, right }) => html`<li class=${right ? "right" : ""}>
        <span>${label}</span><i .style=${`--share: ${count / most}`}></i><b>${count}</b>
      </li>`,
    )}
  </ol>`;
}

/** @param {Question} question */
export function spreadView(question) {
  const { answers, answer } = question;
  return html`<figure class="spread">
    ${barsView("The spread of answers", barsOf(question))}
    <figcaption>
      <span>${answers.length ? counted(answers.length, "answer") : "No answers yet"}</span>
      ${answer === null ? nothing : html`<b>The answer is ${significant(answer, 4)}</b>`}
    </figcaption>
  </figure>`;
}
