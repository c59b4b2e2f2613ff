/** The learner's gradient beside the right one. */
import { html, nothing } from "../../vendor/lit.js";
import { decimal } from "../common/format.js";

/**
 * @typedef {number[][][]} Matrices
 * @typedef {{name: string | null, matrix: number | null, rows: number[][]}} Pasted
 */

/** @param {number} number @param {string} letter @param {string} notation */
export const matrixName = (number, letter, notation) =>
  html`<span class="formula">${letter}<sup>${notation === "theta" ? `(${number})` : `[${number}]`}</sup></span>`;

/** @param {string} caption @param {string} label @param {unknown} rows */
const frame = (caption, label, rows) =>
  html`<div class="gradient-matrix ${caption === "Right" ? "right" : "yours"}" tabindex="0" role="group" aria-label=${label}><table>
    <caption>${caption}</caption>${rows}
  </table></div>`;

/** @param {Pasted} array */
function pastedTable({ name, rows }) {
  const caption = name ? `Your ${name}, as pasted` : "Yours, as pasted";
  const line = (/** @type {number[]} */ row) =>
    html`<tr>${row.map((value) => html`<td><span>${decimal(value, 4, 2)}</span></td>`)}</tr>`;
  return frame(caption, caption, rows.map(line));
}

/**
 * With `pasted`, those arrays are shown in place of `given`, which has them transposed back.
 * @param {{given: Matrices, expected: Matrices, pasted: Pasted[] | null, spec: import("../models.js").Spec}} gradients
 * @param {number[][]} entries to mark, as matrix, row and column @param {string} notation
 */
export function comparison({ given, expected, pasted, spec }, entries, notation) {
  const [isTheta, hasBiases] = [notation === "theta", spec.network?.biases !== "none"];
  const marked = new Set(entries.map(String));
  /** @param {string} caption @param {number[][]} matrix @param {number} index */
  const table = (caption, matrix, index) => {
    const columns = matrix[0].map((_, column) => column).slice(hasBiases ? 0 : 1);
    if (hasBiases && !isTheta) columns.push(...columns.splice(0, 1));
    /** @param {number} row @param {number} column */
    const cell = (row, column) => {
      const text = decimal(matrix[row][column], 4, 2);
      return html`<td class=${column ? "" : "bias"}>${
        marked.has(String([index, row, column]))
          ? html`<mark>${text}<span class="hidden-text"> (differs)</span></mark>`
          : html`<span>${text}</span>`
      }</td>`;
    };
    const [weights, bias] = (isTheta ? ["weights", "bias"] : ["dW", "db"]).map((text, i) => {
      const span = i ? 1 : matrix[0].length - 1;
      if (i && !hasBiases) return nothing;
      return notation === "rows"
        ? html`<th scope="row" rowspan=${span}>${text}</th>`
        : html`<th scope="col" class=${i ? "bias" : ""} colspan=${span}>${text}</th>`;
    });
    // In that layout W has a column for each unit, so the biases make a last row.
    const rows =
      notation === "rows"
        ? columns.map(
            (column) =>
              html`<tr>${[bias, weights][column] ?? nothing}${matrix.map((_, row) => cell(row, column))}</tr>`,
          )
        : html`<tr>${isTheta ? [bias, weights] : [weights, bias]}</tr>
            ${matrix.map((_, row) => html`<tr>${columns.map((column) => cell(row, column))}</tr>`)}`;
    return frame(caption, `${caption}, matrix ${index + 1}`, rows);
  };
  /** @param {number} number */
  const title = (number) =>
    hasBiases && !isTheta
      ? html`${matrixName(number, "W", notation)} and ${matrixName(number, "b", notation)}`
      : matrixName(number, isTheta ? "Θ" : "W", notation);
  /** @param {number | null} index */
  const pastedFor = (index) => pasted?.filter(({ matrix }) => matrix === index).map(pastedTable);
  const unrolled = pastedFor(null);
  return html`${unrolled?.length ? html`<div class="gradient-pair">${unrolled}</div>` : nothing}
  ${expected.map(
    (matrix, index) => html`<div class="gradient-pair">
      <p>Gradient for ${title(index + 1)}</p>
      ${pastedFor(index) ?? table("Yours", given[index], index)}${table("Right", matrix, index)}
    </div>`,
  )}
  ${marked.size ? html`<p class="aside">Boxed entries differ.</p>` : nothing}`;
}
