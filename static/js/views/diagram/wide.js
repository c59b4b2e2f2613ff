/** Draws wide layers as grids of cells, and their weights as pictures of the matrix. */
import { effect } from "../../../vendor/signals.js";
import { css, palette, picture, shade } from "../../common/colours.js";
import { blankContext, canvasById } from "../../common/dom.js";
import { pointed } from "../../run/options.js";
import { frame, images, latest, setup } from "../../run/state.js";
import { largest } from "../../run/wire.js";
import { gridSide } from "./layout.js";
import { explained, flow, layout, MATRICES } from "./scene.js";

/** @import {Column} from "./layout.js" */

const scratch = document.createElement("canvas");

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} width @param {number} height */
function stamp(context, x, y, width, height) {
  context.drawImage(scratch, x, y, width, height);
  context.strokeStyle = css(palette.value.muted, 0.5);
  context.strokeRect(x, y, width, height);
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} cell @param {number} across @param {number} index */
function outlineCell(context, x, y, cell, across, index, colour = palette.value.ink) {
  context.save();
  Object.assign(context, { strokeStyle: css(colour), lineWidth: 2 });
  context.strokeRect(
    x + (index % across) * cell,
    y + Math.floor(index / across) * cell,
    cell,
    cell,
  );
  context.restore();
}

/** @param {CanvasRenderingContext2D} context @param {Column} column @param {import("../../run/types.js").Frame} now */
function drawGrid(context, column, now) {
  const { layer, units, left, box, centres } = column;
  const { forwardRamp, backwardRamp, inkRamp } = palette.value;
  const side = gridSide(column);
  centres.forEach((centre, index) => {
    const values = now.arrays[`${index ? "delta" : "a"}.${layer}`]?.data;
    const isImage = layer === 1 && setup.value?.image_side;
    const ramp = index ? backwardRamp : isImage ? inkRamp : forwardRamp;
    const most = largest(values ?? []) || 1;
    picture(side, side, (i) => (i < units ? shade(ramp, (values?.[i] ?? 0) / most) : 0), scratch);
    stamp(context, left, centre - box / 2, box, box);
    for (const thing of [explained.value, pointed.value]) {
      if (thing?.layer === layer)
        outlineCell(context, left, centre - box / 2, box / side, side, thing.unit);
    }
    for (const { neurons } of index ? [] : (latest.notices.value?.notices ?? [])) {
      for (const [, unit] of neurons.filter(([number]) => number === layer)) {
        outlineCell(context, left, centre - box / 2, box / side, side, unit, palette.value.red);
      }
    }
  });
}

/** Where the picture of the matrix between two columns goes. @param {Column} from @param {Column} to @param {import("./layout.js").Layout} plan */
export function matrixBox(from, to, { rem, height }) {
  const side = Math.min(to.left - from.right - 1.6 * rem, 17 * rem, 0.8 * height - 3 * rem);
  const middle = (to.centres[0] + to.centres[to.centres.length - 1]) / 2;
  return { x: (from.right + to.left - side) / 2, y: middle - side / 2, side };
}

/** @param {CanvasRenderingContext2D} context @param {Column} from @param {Column} to @param {import("./layout.js").Layout} plan */
function drawMatrix(context, from, to, plan) {
  const { forward, backward, forwardRamp, backwardRamp, muted } = palette.value;
  const active = flow.value?.into === to.layer ? flow.value : null;
  context.beginPath();
  for (const [column, x, down] of /** @type {const} */ ([
    [from, from.right, 1],
    [to, to.left, 0],
  ])) {
    const ends = [
      column.centres[0] - column.box / 2,
      (column.centres.at(-1) ?? 0) + column.box / 2,
    ];
    for (const y of down ? ends : ends.reverse()) context.lineTo(x, y);
  }
  context.fillStyle = active
    ? css((active.backward ? backward : forward)[1], 0.16)
    : css(muted, 0.07);
  context.fill();

  const weights = images.value.arrays[`picture.${from.layer}`];
  if (!weights) return;
  const ramp = MATRICES[images.value.of].direction === "forward" ? forwardRamp : backwardRamp;
  const { x, y, side } = matrixBox(from, to, plan);
  if (weights.shape.length === 2) {
    picture(weights.shape[1], weights.shape[0], (i) => ramp[127 + weights.data[i]], scratch);
    stamp(context, x, y, side, side);
    return;
  }
  const [count, pixels] = weights.shape;
  const across = Math.ceil(Math.sqrt(count));
  const cell = side / across;
  for (let tile = 0; tile < count; tile++) {
    picture(pixels, pixels, (i) => ramp[127 + weights.data[tile * pixels * pixels + i]], scratch);
    stamp(context, x + (tile % across) * cell, y + Math.floor(tile / across) * cell, cell, cell);
  }
  const chosen = explained.value?.layer === 2 ? explained.value.unit - images.value.first_unit : -1;
  if (chosen >= 0 && chosen < count) outlineCell(context, x, y, cell, across, chosen);
}

/** The neuron or weight of a wide layer that is drawn at a point. @param {{x: number, y: number}} point @returns {import("../../models.js").Subject | null} */
export function wideSubjectAt(point) {
  const plan = layout.value;
  /** How far across and down a square the point is, if it is inside. @param {number} x @param {number} y @param {number} side */
  const within = (x, y, side) => {
    const shares = [(point.x - x) / side, (point.y - y) / side];
    return shares.every((share) => share >= 0 && share < 1) ? shares : null;
  };
  /** @param {number[]} shares @param {number} across */
  const cellAt = ([x, y], across) => Math.floor(y * across) * across + Math.floor(x * across);
  for (const [index, to] of plan?.columns.entries() ?? []) {
    const { layer, units, left, box } = to;
    /** @param {number} unit */
    const neuron = (unit) =>
      unit < units ? /** @type {const} */ ({ kind: "neuron", layer, unit, column: 0 }) : null;
    for (const centre of to.mode === "grid" ? to.centres : []) {
      const shares = within(left, centre - box / 2, box);
      if (shares) return neuron(cellAt(shares, gridSide(to)));
    }
    const [from, weights] = [plan?.columns[index - 1], images.value.arrays[`picture.${index}`]];
    if (!plan || !from || !weights) continue;
    const { x, y, side } = matrixBox(from, to, plan);
    const shares = within(x, y, side);
    if (!shares) continue;
    if (weights.shape.length === 3) {
      return neuron(
        images.value.first_unit + cellAt(shares, Math.ceil(Math.sqrt(weights.shape[0]))),
      );
    }
    return {
      kind: "weight",
      layer,
      unit: Math.floor(shares[1] * units),
      column: 1 + Math.floor(shares[0] * from.units),
    };
  }
  return null;
}

export function startWideLayers() {
  effect(() => {
    const [plan, canvas] = [layout.value, canvasById("wide")];
    canvas.hidden = !plan?.columns.some(({ mode }) => mode === "grid");
    if (!plan || canvas.hidden || !frame.value) return;
    const context = blankContext(canvas, plan.width, plan.height);
    context.imageSmoothingEnabled = false;
    for (const [index, to] of plan.columns.entries()) {
      const from = plan.columns[index - 1];
      if (from && (from.mode === "grid" || to.mode === "grid")) drawMatrix(context, from, to, plan);
      if (to.mode === "grid") drawGrid(context, to, frame.value);
    }
  });
}
