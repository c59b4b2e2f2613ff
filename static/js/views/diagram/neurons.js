/** The neurons as buttons, with their numbers; and the numbers on the edges. */
import { html, nothing } from "../../../vendor/lit.js";
import { brief } from "../../common/format.js";
import { layerNumber, matrixInto, quantity, symbol } from "../../run/notation.js";
import { hovered } from "../../run/options.js";
import { frame, parsePhase, setup } from "../../run/state.js";
import { entry } from "../../run/wire.js";
import { edgePoint } from "./layout.js";
import { edges, edgeValue, layout, MATRICES, shownMatrix, spotlight } from "./scene.js";
import { matrixBox } from "./wide.js";

/** @import {Frame, Setup} from "../../run/types.js"; @import {Column, Layout} from "./layout.js" */

// Up to this many weights between two layers, each is always labelled.
const ALWAYS_LABELLED = 6;

/** @param {number} x @param {number} y */
const at = (x, y) => `left: ${x}px; top: ${y}px`;

/** @param {number} value */
const sign = (value) => (value === 0 ? "zero" : value < 0 ? "minus" : "plus");

/** @param {Frame} now @param {Column} column @param {number} unit */
function biasLabel(now, { layer }, unit) {
  const matrix = now.arrays[`${shownMatrix.value}.${layer - 1}`];
  if (!matrix || setup.value?.spec.network.biases === "none") return nothing;
  const [value, { bias, direction, noun }] = [entry(matrix, unit, 0), MATRICES[shownMatrix.value]];
  const tip =
    direction === "forward"
      ? "Its bias: added to its sum, whatever the inputs"
      : `Its bias's ${noun}`;
  return html`<span class="bias ${direction} ${sign(value)}" data-tip=${tip}><i>${bias}</i> <span data-testid="bias">${brief(value, direction === "forward" ? 2 : 3)}</span></span>`;
}

/** @param {Frame} now @param {Setup} run @param {Column} column @param {number} unit */
function neuron(now, run, column, unit) {
  const { layer, mode, box, left, right, centres } = column;
  const [a, delta] = ["a", "delta"].map((name) => now.arrays[`${name}.${layer}`]?.data[unit]);
  const point = () => {
    hovered.value = { layer, unit };
  };
  const leave = () => {
    hovered.value = null;
  };
  const target = now.arrays.y?.data[unit] ?? 0;
  const active = parsePhase(now.phase).layer === layer ? parsePhase(now.phase).kind : "";
  return html`<button class="neuron ${mode} ${active}" data-neuron="${layer}.${unit}"
    .style=${`${at(left, centres[unit] - box / 2)}; --box: ${box}px; width: ${right - left}px`}
    @pointerenter=${point} @pointerleave=${leave} @focus=${point} @blur=${leave}>
    <span class="hidden-text">Layer ${layerNumber(layer)}, neuron ${unit + 1}</span>
    ${layer === 1 ? html`<span class="name">${run.inputs[unit]}</span>` : nothing}
    <span class="box"></span>
    <span class="a" data-testid="a" data-tip=${layer === 1 ? "This example's input" : "Its activation a for this example. The picture is its activation for every point of the plane."}>${a === undefined ? nothing : brief(a)}</span>
    ${biasLabel(now, column, unit)}
    ${
      delta === undefined
        ? nothing
        : html`<span class="delta ${sign(delta)}" data-tip="Its delta δ: how fast this example's loss changes with this neuron's sum z"><i>δ</i> <span data-testid="delta">${brief(delta, 3)}</span></span>`
    }
    ${
      layer === run.sizes.length
        ? html`<span class="target" data-tip="The target y: what this output should be${run.task === "classes" ? `; it stands for ${run.outputs[unit]}` : ""}">y = ${Number.isInteger(target) ? String(target).replace("-", "−") : brief(target)}${run.task === "classes" && column.pitch > 34 ? html`<small>${run.outputs[unit]}</small>` : nothing}</span>`
        : nothing
    }
  </button>`;
}

/** @param {Column} column @param {Layout} plan */
function gridCaptions(column, plan) {
  return column.centres.map(
    (centre, index) =>
      html`<span class="caption" .style=${at(column.left + column.box / 2, centre - column.box / 2 - 0.8 * plan.rem)}>${symbol(quantity(index ? "δ" : "a", column.layer))}</span>`,
  );
}

/** @param {Layout} plan */
function matrixCaptions(plan) {
  return plan.columns.slice(1).map((to, index) => {
    const from = plan.columns[index];
    if (from.mode !== "grid" && to.mode !== "grid") return nothing;
    const { x, y, side } = matrixBox(from, to, plan);
    return html`<span class="caption" .style=${at(x + side / 2, y - 0.8 * plan.rem)}>${symbol(matrixInto(to.layer))} <small>${to.units} × ${from.units}</small></span>`;
  });
}

/** @param {Frame} now @param {Layout} plan */
function edgeLabels(now, plan) {
  const [matrix, lit] = [shownMatrix.value, spotlight.value];
  const { direction } = MATRICES[matrix];
  const few = (/** @type {import("./scene.js").Edge} */ { from, to }) =>
    from.units * to.units <= ALWAYS_LABELLED && to.left - from.right > 7 * plan.rem;
  const labelled = edges.value.filter(lit ?? few);
  const fansOut = labelled.every(({ source }) => source === labelled[0].source);
  return labelled.map((edge) => {
    const { from, source, to, target } = edge;
    // Labels go towards the end at which their edges are furthest apart.
    const t = (lit ? fansOut : to.units > from.units) ? 0.68 : 0.32;
    const { x, y } = edgePoint(from, source, to, target, labelled.length > 1 ? t : 0.5);
    const value = edgeValue(now, matrix, edge);
    return html`<span class="edge-label ${direction} ${sign(value)}" data-edge="${from.layer}.${target}.${source + 1}" .style=${at(x, y)}>${brief(value, direction === "forward" ? 2 : 3)}</span>`;
  });
}

export function neuronsView() {
  const [now, run, plan] = [frame.value, setup.value, layout.value];
  if (!now || !run || !plan) return nothing;
  const columns = plan.columns.map((column) =>
    column.mode === "grid"
      ? gridCaptions(column, plan)
      : column.centres.map((_, unit) => neuron(now, run, column, unit)),
  );
  return [edgeLabels(now, plan), matrixCaptions(plan), columns];
}
