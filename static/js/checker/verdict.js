/** A diagnosis in plain words. */
import { html, nothing } from "../../vendor/lit.js";
import { counted, tick } from "../common/format.js";
import { comparison, matrixName } from "./comparison.js";
import { wording } from "./wording.js";

/**
 * @typedef {{id: string, label: string, does: string, should: string}} Part
 * @typedef {{ids: string[], parts: Part[], entries: number[][], phase: string, layout: string}} Explanation
 * @typedef {{last_right_layer: number | null, first_wrong_layer: number | null, factor: number | null, only_bias: boolean, entries: number[][]}} Unknown
 * @typedef {object} Diagnosis The reply of POST /api/diagnose.
 * @property {"correct" | "mistake" | "unknown" | "ambiguous"} verdict
 * @property {Explanation[]} mistakes
 * @property {{id: string, label: string, reason: string}[]} hidden_reasons
 * @property {string} layout
 * @property {Unknown | null} unknown
 * @property {number[][][]} [expected] withheld while the problem is still to be marked
 * @property {number[][][]} given
 * @property {number[]} transposed
 * @property {import("./comparison.js").Pasted[] | null} pasted
 * @property {{training: object}} spec
 */

const SEALS = { correct: "✓", mistake: "!", unknown: "?", ambiguous: "?" };
const HIDING = {
  case: "On this problem these would give the right gradient too:",
  digits: "These would show only if you printed more digits:",
};

/** @param {Diagnosis} diagnosis */
function headline({ verdict, mistakes }) {
  if (verdict === "correct") return "Your gradient is correct";
  if (verdict === "unknown") return "It is wrong, but not in a way that we know";
  if (verdict === "ambiguous") return "It could be right, or transposed by mistake";
  if (mistakes.length > 1) return `${mistakes.length} explanations fit your numbers`;
  return [
    "One mistake explains your numbers",
    "Two mistakes explain your numbers",
    "Three mistakes explain your numbers",
  ][mistakes[0].parts.length - 1];
}

/** @param {Explanation} explanation @param {Diagnosis} diagnosis @param {string} notation */
function explanationView({ ids, parts, phase, layout }, { spec, layout: usual }, notation) {
  const mistaken = { ...spec, training: { ...spec.training, mistakes: ids } };
  const address = `./#spec=${encodeURIComponent(JSON.stringify(mistaken))}&${new URLSearchParams({ phase, notation })}`;
  return html`<div class="explanation">
    ${parts.map(
      ({ label, does, should }) => html`<h4>${label}</h4>
        <dl><dt>What happens</dt><dd .innerHTML=${wording(does, notation)}></dd><dt>It should be</dt><dd class="formula" .innerHTML=${wording(should, notation)}></dd></dl>`,
    )}
    ${layout === usual ? nothing : html`<p class="aside">${layout}</p>`}
    <a class="button" href=${address} target="_blank">${ids.length ? "See it in the lab, with the mistake on" : "See the right one worked out in the lab"}</a>
  </div>`;
}

/** @param {Unknown} unknown @param {string} notation */
function cluesView({ last_right_layer, first_wrong_layer, factor, only_bias }, notation) {
  if (first_wrong_layer === null) return nothing;
  /** These layers are numbered as their matrices are. @param {number} layer */
  const name = (layer) => matrixName(layer, notation === "wb" ? "W" : "Θ", notation);
  return html`<div class="explanation">
    <p>${
      last_right_layer
        ? html`Working back from the output, it is right as far as the layer of ${name(last_right_layer)}, and first goes wrong at that of ${name(first_wrong_layer)}. Look at how the deltas go back through ${name(last_right_layer)}, and at the slope that multiplies them.`
        : html`It is already wrong in the output layer, that of ${name(first_wrong_layer)}. Check the forward pass, the cost and the output delta.`
    }</p>
    ${factor === null ? nothing : html`<p>There, yours is the right gradient times <b>${tick(Number(factor.toPrecision(3)))}</b>.</p>`}
    ${only_bias ? html`<p>Only the biases' gradient is wrong.</p>` : nothing}
  </div>`;
}

/** @param {unknown} remedy */
const ambiguityView = (remedy) => html`<div class="explanation">
  <p>Your numbers are right if they are read by columns. That may be how your code lays out every
    matrix, or it may be a transposed gradient, which would train wrongly. This paste cannot show
    which. Print each matrix with its rows, on a problem with no square matrix.</p>
  ${remedy}
</div>`;

/** @param {number[]} transposed @param {string} notation */
function transposedView(transposed, notation) {
  if (!transposed.length) return nothing;
  const letter = notation === "wb" ? "W" : "Θ";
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

/**
 * @param {Diagnosis} diagnosis @param {string} notation "theta" or "wb"
 * @param {unknown} [remedy] a control that offers a problem with no square matrix
 */
export function verdictView(diagnosis, notation, remedy = nothing) {
  const { verdict, mistakes, unknown, expected } = diagnosis;
  const entries = mistakes[0]?.entries ?? unknown?.entries ?? [];
  return html`<div class="diagnosis" data-verdict=${verdict}>
    <h3><span class="seal" aria-hidden="true">${SEALS[verdict]}</span>${headline(diagnosis)}</h3>
    ${mistakes.length > 1 ? html`<p>More digits, or a larger problem, may tell them apart.</p>` : nothing}
    ${mistakes.map((explanation) => explanationView(explanation, diagnosis, notation))}
    ${unknown ? cluesView(unknown, notation) : nothing}
    ${verdict === "ambiguous" ? ambiguityView(remedy) : transposedView(diagnosis.transposed, notation)}
    ${expected ? comparison({ ...diagnosis, expected }, entries, notation) : nothing}
    <p class="aside">${diagnosis.layout}</p>
    ${hiddenView(diagnosis.hidden_reasons)}
  </div>`;
}
