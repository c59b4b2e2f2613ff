/** The neurons as buttons, with their numbers; and the numbers on the edges. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed } from "../../../vendor/signals.js";
import { clamp, control } from "../../common/dom.js";
import { brief } from "../../common/format.js";
import { namesOnTwoLines, shortNames } from "../../common/names.js";
import { matrixInto, neuronName, quantity, symbol } from "../../run/notation.js";
import { hovered, inspect, pointed, subject } from "../../run/options.js";
import { calm, images, isFast, latest, parsePhase, setup } from "../../run/state.js";
import { entry } from "../../run/wire.js";
import { edgePoint, NARROW } from "./layout.js";
import { edges, edgeValue, explained, layout, MATRICES, shownMatrix, spotlight } from "./scene.js";
import { matrixBox } from "./wide.js";

/** @import {Frame, Setup} from "../../run/types.js"; @import {Column, Layout} from "./layout.js" */

// Up to this many weights between two layers, each is always labelled.
const ALWAYS_LABELLED = 6;
/** In rem: the smallest box that can hold an activation, and the room that an edge's label takes. */
const [LEGIBLE_BOX, LABEL_WIDTH, LABEL_HEIGHT] = [2.4, 4, 1.15];

/** @param {number} x @param {number} y */
const at = (x, y) => `left: ${x}px; top: ${y}px`;

/** @param {number} value */
const sign = (value) => (value === 0 ? "zero" : value < 0 ? "minus" : "plus");

/** A dot's number is there only for screen readers, and is costly to keep up at speed.
 * @param {Frame} now @param {Column} column @param {number} value @param {number} digits */
const dotted = (now, { mode }, value, digits) =>
  mode === "mini" && isFast(now) ? "" : brief(value, digits);

/** The class of a neuron, or of its bias, that is being explained or pointed at. @param {string} kind @param {number} layer @param {number} unit */
function mark(kind, layer, unit) {
  /** @param {import("../../models.js").Subject | null} thing */
  const is = (thing) =>
    thing?.kind === kind && thing.layer === layer && thing.unit === unit && !thing.column;
  return is(pointed.value) ? "lit" : is(explained.value) ? "chosen" : "";
}

/** The neurons that a health notice points at. */
const flagged = computed(
  () =>
    new Set(
      latest.notices.value?.notices?.flatMap(({ neurons }) => neurons.map((n) => n.join("."))),
    ),
);

/** The inputs' and outputs' names, as short as their room needs. */
const names = computed(() => {
  const { inputs = [], outputs = [] } = setup.value ?? {};
  const { columns = [], letters = 0, rem = 0 } = layout.value ?? {};
  const shown = columns[0]?.mode === "grid" ? [] : inputs;
  return {
    inputs:
      columns[0]?.pitch > 2.3 * rem
        ? namesOnTwoLines(shown, letters)
        : shortNames(shown, letters).map((name) => [name]),
    outputs: shortNames(outputs.slice(0, NARROW), 10),
    areLetters: outputs.every((name) => name.length <= 2),
  };
});

/** Tab stops at one neuron; the up and down arrows go on from there. */
const tabStop = computed(() => {
  const narrow = layout.value?.columns.filter(({ mode }) => mode !== "grid") ?? [];
  const chosen = subject.value;
  return narrow.some(({ layer }) => layer === chosen?.layer)
    ? `${chosen?.layer}.${chosen?.unit}`
    : `${narrow[0]?.layer}.0`;
});

/** @param {Frame} now @param {Column} column @param {number} unit */
function biasLabel(now, column, unit) {
  const { layer } = column;
  const matrix = now.arrays[`${shownMatrix.value}.${layer - 1}`];
  const biases = setup.value?.spec.network.biases;
  if (!matrix || biases === "none") return nothing;
  const [value, { bias, direction, noun }] = [entry(matrix, unit, 0), MATRICES[shownMatrix.value]];
  const style = `bias ${direction} ${mark("weight", layer, unit)}`;
  if (biases === "frozen" && shownMatrix.value === "gradient")
    return html`<span class="${style} zero" data-tip="This bias is frozen, so it gets no gradient"><i>b</i> <span data-testid="bias">frozen</span></span>`;
  const tip =
    direction === "forward"
      ? "Its bias: added to its sum, whatever the inputs"
      : `Its bias's ${noun}`;
  return html`<span class="${style} ${sign(value)}" data-tip=${tip}><i>${bias}</i> <span data-testid="bias">${dotted(now, column, value, direction === "forward" ? 2 : 3)}</span></span>`;
}

/** @param {Frame} now @param {Setup} run @param {Layout} plan @param {Column} column @param {number} unit */
function neuron(now, run, plan, column, unit) {
  const { layer, mode, box, left, right, centres } = column;
  const [a, delta] = ["a", "delta"].map((name) => now.arrays[`${name}.${layer}`]?.data[unit]);
  const point = () => {
    hovered.value = { layer, unit };
  };
  const leave = () => {
    hovered.value = null;
  };
  /** @param {Event} event */
  const pick = (event) => {
    const onBias = /** @type {Element} */ (event.target).closest(".bias");
    inspect({ kind: onBias ? "weight" : "neuron", layer, unit, column: 0 });
  };
  /** @param {Event} event */
  const focus = (event) => {
    if (control(event).matches(":focus-visible")) point();
  };
  // With no plane to show a response on, an output shows its class and how strongly it fires.
  const named = layer === run.sizes.length && run.task === "classes" && !run.inputs.length;
  const isLettered = named && (mode === "line" || mode === "mini") && names.value.areLetters;
  const target = now.arrays.y?.data[unit] ?? 0;
  const active = parsePhase(now.phase).layer === layer ? parsePhase(now.phase).kind : "";
  return html`<button class="neuron ${mode} ${box < LEGIBLE_BOX * plan.rem ? "small" : ""} ${active} ${mark("neuron", layer, unit)} ${flagged.value.has(`${layer}.${unit}`) ? "flagged" : ""}"
    data-neuron="${layer}.${unit}" tabindex=${tabStop.value === `${layer}.${unit}` ? 0 : -1} @click=${pick}
    .style=${`${at(left, centres[unit] - box / 2)}; --box: ${box}px; width: ${right - left}px`}
    @pointerenter=${point} @pointerleave=${leave} @focus=${focus} @blur=${leave}>
    <span class="hidden-text">${neuronName({ layer, unit })}</span>
    ${layer === 1 ? html`<span class="name" data-tip=${run.inputs[unit]}>${names.value.inputs[unit].map((line) => html`<span>${line}</span>`)}</span>` : nothing}
    <span class="box ${named ? "named" : ""}" .style=${named ? `--share: ${55 * clamp(a ?? 0, 0, 1)}%` : ""}>${isLettered ? run.outputs[unit] : nothing}</span>
    <span class="a" data-testid="a" data-tip=${layer === 1 ? "This example's input" : "Its activation a for this example. The picture is its activation for every point of the plane."}>${a === undefined ? nothing : brief(a)}</span>
    ${biasLabel(now, column, unit)}
    ${
      delta === undefined
        ? nothing
        : html`<span class="delta ${sign(delta)}" data-tip="Its delta δ: how fast this example's loss changes with this neuron's sum z"><i>δ</i> <span data-testid="delta">${dotted(now, column, delta, 3)}</span></span>`
    }
    ${
      layer === run.sizes.length
        ? html`<span class="target" data-tip="The target y: what this output should be${run.task === "classes" ? `; it stands for ${run.outputs[unit]}` : ""}">${run.task === "classes" && column.pitch > 2.4 * plan.rem && !isLettered ? html`<b>${names.value.outputs[unit]}</b>` : nothing}y = ${Number.isInteger(target) ? String(target).replace("-", "−") : brief(target)}</span>`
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

/** @param {string} matrix its name in a frame @param {number} layer */
function matrixName(matrix, layer) {
  if (matrix === "accumulated") return symbol(matrixInto(layer, "Δ"));
  return html`${{ gradient: "∇", next_theta: "new " }[matrix] ?? nothing}${symbol(matrixInto(layer))}`;
}

/** @param {Layout} plan */
function matrixCaptions(plan) {
  return plan.columns.slice(1).map((to, index) => {
    const from = plan.columns[index];
    if (from.mode !== "grid" && to.mode !== "grid") return nothing;
    const { x, y, side } = matrixBox(from, to, plan);
    const { of, first_unit: first, arrays } = images.value;
    const [tiles, , isTiled] = arrays[`picture.${from.layer}`]?.shape ?? [];
    const size =
      isTiled && tiles < to.units
        ? `rows ${first + 1}–${first + tiles}`
        : `${to.units} × ${from.units}`;
    const fits = to.left - from.right > 5.2 * plan.rem;
    return html`<span class="caption" .style=${at(x + side / 2, y - 0.8 * plan.rem)}>${matrixName(of, to.layer)} ${fits ? html`<small>${size}</small>` : nothing}</span>`;
  });
}

/** Whether a label there keeps off both layers' neurons. @param {number} x @param {Column} from @param {Column} to @param {number} rem */
const isClear = (x, from, to, rem) =>
  Math.min(x - from.right, to.left - x) > 0.37 * LABEL_WIDTH * rem;

/** @param {Frame} now @param {Layout} plan */
function edgeLabels(now, plan) {
  const [matrix, lit] = [shownMatrix.value, spotlight.value];
  const { direction } = MATRICES[matrix];
  const few = (/** @type {import("./scene.js").Edge} */ { from, to }) =>
    from.units * to.units <= ALWAYS_LABELLED && to.left - from.right > 7 * plan.rem;
  const labelled = edges.value.filter((edge) => few(edge) || lit?.(edge));
  const chosen = labelled.filter((edge) => !few(edge));
  const fansOut = chosen.every(({ source }) => source === chosen[0].source);
  // A bias above a box and a delta below it are wider than the box.
  const taken = plan.columns
    .filter(({ mode, layer }) => mode === "stacked" && layer > 1)
    .flatMap(({ left, box, centres }) =>
      centres.flatMap((centre) =>
        [centre - box / 2, centre + box / 2 + 0.8 * plan.rem].map((y) => ({
          x: left + box / 2,
          y,
        })),
      ),
    );
  const isFree = (/** @type {{x: number, y: number}} */ { x, y }) =>
    taken.every(
      (other) =>
        Math.abs(other.x - x) > LABEL_WIDTH * plan.rem ||
        Math.abs(other.y - y) > LABEL_HEIGHT * plan.rem,
    );
  return labelled.map((edge) => {
    const { from, source, to, target } = edge;
    // Labels go towards the end at which their edges are furthest apart. Halfway along, where
    // edges cross, a number would be taken for another edge's.
    const t = (few(edge) ? to.units > from.units : fansOut) ? 0.68 : 0.32;
    const tries = few(edge) || chosen.length > 1 ? [t, t + (t - 0.5) / 2, 1 - t] : [0.5];
    const place = tries
      .map((share) => edgePoint(from, source, to, target, share))
      .find((point) => isClear(point.x, from, to, plan.rem) && isFree(point));
    // The working has the number of an edge that has no room for it.
    if (!place) return nothing;
    taken.push(place);
    const value = edgeValue(now, matrix, edge);
    return html`<span class="edge-label ${direction} ${sign(value)}" data-edge="${from.layer}.${target}.${source + 1}" .style=${at(place.x, place.y)}>${brief(value, direction === "forward" ? 2 : 3)}</span>`;
  });
}

export function neuronsView() {
  const [now, run, plan] = [calm.numbers.value, setup.value, layout.value];
  if (!now || !run || !plan) return nothing;
  const columns = plan.columns.map((column) =>
    column.mode === "grid"
      ? gridCaptions(column, plan)
      : column.centres.map((_, unit) => neuron(now, run, plan, column, unit)),
  );
  return [edgeLabels(now, plan), matrixCaptions(plan), columns];
}
