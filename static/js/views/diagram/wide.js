/** Draws wide layers as grids of cells, and their weights as pictures of the matrix. */
import { effect } from "../../../vendor/signals.js";
import { css, palette, picture, shade } from "../../common/colours.js";
import { blankContext, canvasById } from "../../common/dom.js";
import { frame, images } from "../../run/state.js";
import { largest } from "../../run/wire.js";
import { gridSide } from "./layout.js";
import { flow, layout } from "./scene.js";

/** @import {Column} from "./layout.js" */

const scratch = document.createElement("canvas");

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} width @param {number} height */
function stamp(context, x, y, width, height) {
  context.drawImage(scratch, x, y, width, height);
  context.strokeStyle = css(palette.value.muted, 0.5);
  context.strokeRect(x, y, width, height);
}

/** @param {CanvasRenderingContext2D} context @param {Column} column @param {import("../../run/types.js").Frame} now */
function drawGrid(context, column, now) {
  const { layer, units, left, box, centres } = column;
  const { forwardRamp, backwardRamp } = palette.value;
  const side = gridSide(column);
  centres.forEach((centre, index) => {
    const values = now.arrays[`${index ? "delta" : "a"}.${layer}`]?.data;
    const [ramp, most] = [index ? backwardRamp : forwardRamp, largest(values ?? []) || 1];
    picture(side, side, (i) => (i < units ? shade(ramp, (values?.[i] ?? 0) / most) : 0), scratch);
    stamp(context, left, centre - box / 2, box, box);
  });
}

/** Where the picture of the matrix between two columns goes. @param {Column} from @param {Column} to @param {import("./layout.js").Layout} plan */
export function matrixBox(from, to, { rem }) {
  const side = Math.min(to.left - from.right - 1.6 * rem, 13 * rem);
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
  const ramp = images.value.of === "theta" ? forwardRamp : backwardRamp;
  picture(weights.shape[1], weights.shape[0], (i) => ramp[127 + weights.data[i]], scratch);
  const { x, y, side } = matrixBox(from, to, plan);
  stamp(context, x, y, side, side);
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
