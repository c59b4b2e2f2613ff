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

/**
 * Whether a guess is the answer to three figures, or to two if it has no more.
 * @param {number} guess @param {number} answer
 */
function isRight(guess, answer) {
  const figures = Number(guess.toPrecision(2)) === guess ? 2 : 3;
  const lastPlace = 10 ** (Math.floor(Math.log10(Math.abs(answer))) + 1 - figures);
  // The margin lets a tie round either way, and 0 stand for what is 0 but for rounding.
  return Math.abs(guess - answer) <= 0.500001 * lastPlace + 1e-15;
}

/**
 * A bar for each answer, unless there are too many. Once the answer is revealed, those who were
 * right move to a bar of their own, and no other bar is ticked.
 * @param {Question} question
 */
function barsOf({ answers, answer }) {
  const rounded = (/** @type {number} */ value) => Number(value.toPrecision(4));
  const values = answers.map(rounded).sort((a, b) => a - b);
  const wrong = answers.filter((guess) => answer === null || !isRight(guess, answer)).map(rounded);
  const bins =
    new Set(values).size > BINS
      ? rangesOf(values)
      : [...new Set(wrong)].map((value) => ({ label: tick(value), from: value, to: value }));
  const bars = bins.map(({ label, from, to }) => {
    const held = wrong.filter((value) => value === from || (value > from && value < to));
    return { label, from, count: held.length, right: false };
  });
  if (answer !== null && answers.length) {
    const count = answers.length - wrong.length;
    bars.push({ label: significant(answer, 4), from: answer, count, right: true });
  }
  return bars.sort((a, b) => a.from - b.from);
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
