/** The diagram as a table, for screen readers. It is left alone while steps go by quickly. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed } from "../../../vendor/signals.js";
import { range } from "../../common/dom.js";
import { decimal } from "../../common/format.js";
import { neuronName } from "../../run/notation.js";
import { frame, isFast, setup } from "../../run/state.js";
import { rowsOf } from "../../run/wire.js";
import { NARROW } from "./layout.js";

const resting = computed(() => (isFast(frame.value) ? null : frame.value));

/** @param {number | undefined} value */
const cell = (value) => html`<td>${value === undefined ? "not yet" : decimal(value, 4)}</td>`;

/** @param {import("../../run/types.js").Frame} now @param {number} layer @param {number} units */
function layerRows({ arrays, phase }, layer, units) {
  if (units > NARROW) {
    return html`<tr><th scope="row">${neuronName({ layer, unit: 0 })} and ${units - 1} more</th>
      <td colspan="5">Too many to list; the inspector's Display menu reaches each by number.</td></tr>`;
  }
  const [theta, gradient] = [phase === "update" ? "next_theta" : "theta", "gradient"].map(
    (name) => {
      const matrix = arrays[`${name}.${layer - 1}`];
      return matrix && rowsOf(matrix);
    },
  );
  const listed = (/** @type {number[] | undefined} */ row) =>
    html`<td>${row?.map((value) => decimal(value, 4)).join(", ") ?? "not yet"}</td>`;
  return range(units).map(
    (unit) => html`<tr><th scope="row">${neuronName({ layer, unit })}</th>
      ${cell(arrays[`a.${layer}`]?.data[unit])}
      ${
        layer === 1
          ? html`<td colspan="4"></td>`
          : [
              cell(arrays[`delta.${layer}`]?.data[unit]),
              cell(theta?.[unit][0]),
              listed(theta?.[unit].slice(1)),
              listed(gradient?.[unit]),
            ]
      }
    </tr>`,
  );
}

export function tableView() {
  const [now, run] = [resting.value, setup.value];
  if (!now || !run) return nothing;
  const headings = ["Neuron", "Activation", "Delta", "Bias", "Weights in", "Gradients, bias first"];
  return html`<table>
    <caption>The network as a table${now.phase === "update" ? ", with the new weights" : nothing}${run.spec.network.biases === "frozen" ? ". Its biases are frozen" : nothing}</caption>
    <tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr>
    ${run.sizes.map((units, index) => layerRows(now, index + 1, units))}
  </table>`;
}
