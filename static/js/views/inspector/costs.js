/** What a gradient costs by backpropagation, and by central differences. */
import { html } from "../../../vendor/lit.js";
import { counted, significant, whole } from "../../common/format.js";
import { matrixInto, symbol } from "../../run/notation.js";

/**
 * @typedef {{forward: number, backward: number, accumulate: number}} Counts
 * @typedef {{multiplications: Counts[], parameters: number, batch_size: number, cost_seconds: number, backprop_seconds: number}} Costs
 */

/** @param {number} index */
export const matrixName = (index) =>
  html`<span class="hidden-text">Matrix</span>${symbol(matrixInto(index + 2))}`;

/** @param {number} seconds */
function duration(seconds) {
  const [unit, size] = seconds < 1e-3 ? ["µs", 1e-6] : seconds < 1 ? ["ms", 1e-3] : ["s", 1];
  return `${significant(seconds / size, 2)} ${unit}`;
}

/** @param {Costs} costs */
export function costTable({
  multiplications,
  parameters,
  batch_size: size,
  cost_seconds,
  backprop_seconds,
}) {
  const phases = /** @type {const} */ (["forward", "backward", "accumulate"]);
  const totals = phases.map((name) =>
    multiplications.reduce((sum, counts) => sum + counts[name], 0),
  );
  /** @param {unknown} name @param {number[]} counts */
  const line = (name, counts) =>
    html`<tr><th scope="row">${name}</th>${counts.map((count) => html`<td>${whole(count)}</td>`)}</tr>`;
  return html`<div class="matrices">
    <table class="figures">
      <caption>Multiplications for one example</caption>
      <tr><td></td><th scope="col">Forward</th><th scope="col">Deltas</th><th scope="col">Accumulate</th></tr>
      ${multiplications.map((counts, index) =>
        line(
          matrixName(index),
          phases.map((name) => counts[name]),
        ),
      )}
      ${line("All", totals)}
    </table>
    <table class="figures">
      <caption>The whole gradient</caption>
      <tr><td></td><th scope="col">Multiplications an example</th><th scope="col">Time for ${counted(size, "example")}</th></tr>
      <tr><th scope="row">Backpropagation</th><td>${whole(totals[0] + totals[1] + totals[2])}</td><td>${duration(backprop_seconds)}</td></tr>
      <tr><th scope="row">Numerical</th><td>${whole(2 * parameters * totals[0])}</td>
        <td>2 × ${whole(parameters)} × ${duration(cost_seconds)} = ${duration(2 * parameters * cost_seconds)}</td></tr>
    </table>
  </div>`;
}
