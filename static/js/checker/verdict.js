/** A diagnosis in plain words. */
import { html, nothing } from "../../vendor/lit.js";
import { counted, tick } from "../common/format.js";
import { comparison, matrixName } from "./comparison.js";
import { wording } from "./wording.js";

/**
 * @typedef {import("../models.js").Explanation} Explanation
 * @typedef {Omit<import("../models.js").Diagnosis, "expected"> & {expected?: number[][][]}} Diagnosis
 * `expected` is withheld while the problem is still to be marked.
 * @typedef {object} Offers What the page can do about a verdict.
 * @property {() => void} [avoidSquares] hands out a problem with no square matrix
 * @property {(conventions: Explanation["conventions"]) => void} [checkAgainst]
 */

const SEALS = { correct: "✓", mistake: "!", unknown: "?", ambiguous: "?" };
const HIDING = {
  case: "On this problem these would give the right gradient too:",
  digits: "These would show only if you printed more digits:",
};

/** @param {Diagnosis} diagnosis */
function headline({ verdict, mistakes }) {
  if (verdict === "correct") return "Your gradient is correct";
  if (verdict === "unknown") return "It is wrong, and no small change explains it";
  if (verdict === "ambiguous") return "It could be right, or transposed by mistake";
  if (mistakes.length > 1) return `${mistakes.length} explanations fit your numbers`;
  const [{ ids, parts, conventions }] = mistakes;
  if (conventions.length && !ids.length) return "It is right, but by another convention";
  const count = ["One mistake explains", "Two mistakes explain", "Three mistakes explain"];
  return `${count[parts.length - 1] ?? "Several mistakes explain"} your numbers`;
}

/** @param {Explanation["parts"][number]} part @param {string} notation */
const partView = ({ label, does, should, yours, right }, notation) =>
  html`<h4>${label}</h4>
    <p .innerHTML=${wording(does, notation)}></p>
    <dl>${
      yours
        ? html`<dt>Yours</dt><dd><code class="yours">${yours}</code></dd><dt>Right</dt><dd><code class="right">${right}</code></dd>`
        : html`<dt>Right</dt><dd class="formula" .innerHTML=${wording(should, notation)}></dd>`
    }</dl>`;

/** @param {Explanation["conventions"]} conventions @param {Offers["checkAgainst"]} checkAgainst */
function conventionView(conventions, checkAgainst) {
  if (!conventions.length || !checkAgainst) return nothing;
  const words = conventions.map((each) => each.words).join(" and ");
  return html`<button class="button" @click=${() => checkAgainst(conventions)}>I meant ${words}: check against that</button>`;
}

/** @param {Explanation} explanation @param {Diagnosis} diagnosis @param {Offers} offers */
function explanationView(explanation, { spec, layout: usual, notation }, offers) {
  const { ids, parts, phase, layout, conventions } = explanation;
  const mistaken = { ...spec, training: { ...spec.training, mistakes: ids } };
  const view = new URLSearchParams({ phase, notation: notation === "theta" ? "theta" : "wb" });
  const address = `./#spec=${encodeURIComponent(JSON.stringify(mistaken))}&${view}`;
  return html`<div class="explanation">
    ${parts.map((part) => partView(part, notation))}
    ${layout === usual ? nothing : html`<p class="aside">${layout}</p>`}
    ${conventionView(conventions, offers.checkAgainst)}
    <a class="button" href=${address} target="_blank">${ids.length ? "See it in the lab, with the mistake on" : "See the right one worked out in the lab"}</a>
  </div>`;
}

/** @param {import("../models.js").UnknownMistake} unknown */
const cluesView = ({ text, factor }) =>
  html`<div class="explanation">
    <p>${text}</p>
    ${factor === null ? nothing : html`<p>Where it is wrong, yours is the right gradient times <b>${tick(Number(factor.toPrecision(3)))}</b>.</p>`}
  </div>`;

/** @param {Offers} offers */
const ambiguityView = ({ avoidSquares }) => html`<div class="explanation">
  <p>Your numbers are right if they are read by columns. That may be how your code lays out every
    matrix, or it may be a transposed gradient, which would train wrongly. This paste cannot show
    which. Print each matrix with its rows, on a problem with no square matrix.</p>
  ${avoidSquares ? html`<button class="button" @click=${avoidSquares}>Give me a problem with no square matrix</button>` : nothing}
</div>`;

/** @param {number[]} transposed @param {string} notation */
function transposedView(transposed, notation) {
  if (!transposed.length) return nothing;
  const letter = notation === "theta" ? "Θ" : "W";
  const names = transposed.map((index, i) => [
    i ? ", " : "",
    matrixName(index + 1, letter, notation),
  ]);
  return html`<p>Rows and columns have changed places in your gradient for ${names}.</p>`;
}

/** @param {Diagnosis["hidden_reasons"]} hidden */
function hiddenView(hidden) {
  if (!hidden.length) return nothing;
  return html`<details><summary>This check cannot reveal ${counted(hidden.length, "mistake")}</summary>
    ${Object.entries(HIDING).map(([reason, sentence]) => {
      const found = hidden.filter((mistake) => mistake.reason === reason);
      if (!found.length) return nothing;
      return html`<p class="aside">${sentence}</p><ul>${found.map(({ label }) => html`<li>${label}</li>`)}</ul>`;
    })}
  </details>`;
}

/** @param {Diagnosis} diagnosis @param {Offers} [offers] */
export function verdictView(diagnosis, offers = {}) {
  const { verdict, mistakes, unknown, expected, notation } = diagnosis;
  const entries = mistakes[0]?.entries ?? unknown?.entries ?? [];
  return html`<div class="diagnosis" data-verdict=${verdict}>
    <h3><span class="seal" aria-hidden="true">${SEALS[verdict]}</span>${headline(diagnosis)}</h3>
    ${diagnosis.notes.map((note) => html`<p>${note}</p>`)}
    ${mistakes.length > 1 ? html`<p>Each gives the same gradient here. Printing more of your working, such as each layer's z, a and δ, may tell them apart.</p>` : nothing}
    ${mistakes.map((explanation) => explanationView(explanation, diagnosis, offers))}
    ${unknown ? cluesView(unknown) : nothing}
    ${verdict === "ambiguous" ? ambiguityView(offers) : transposedView(diagnosis.transposed, notation)}
    ${expected ? comparison({ ...diagnosis, expected }, entries, notation) : nothing}
    <p class="aside">${diagnosis.layout}</p>
    ${hiddenView(diagnosis.hidden_reasons)}
  </div>`;
}
