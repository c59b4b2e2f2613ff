/** Draws each neuron's response over the plane, inside its box. */
import { effect } from "../../../vendor/signals.js";
import { css, palette, picture } from "../../common/colours.js";
import { blankContext, canvasById } from "../../common/dom.js";
import { images } from "../../run/state.js";
import { layout } from "./scene.js";

const sheet = document.createElement("canvas");

/** @param {CanvasRenderingContext2D} context @param {import("./layout.js").Column} column @param {import("../../run/types.js").Tensor | undefined} responses */
function drawColumn(context, { centres, left, box }, responses) {
  const [units, rows, columns] = responses?.shape ?? [];
  const { washRamp, neutral, muted } = palette.value;
  if (responses) picture(columns, units * rows, (i) => washRamp[127 + responses.data[i]], sheet);
  centres.forEach((centre, unit) => {
    context.save();
    context.translate(left, centre - box / 2);
    context.beginPath();
    context.roundRect(0, 0, box, box, box * 0.18);
    context.fillStyle = css(neutral);
    context.fill();
    context.clip();
    // Half a pixel is left off each way, or smoothing would blend in the next neuron's.
    const inset = rows > 1 ? 0.5 : 0.49;
    if (responses)
      context.drawImage(sheet, 0, unit * rows + inset, columns, rows - 2 * inset, 0, 0, box, box);
    if (responses && rows === 1) {
      context.beginPath();
      for (let i = 0; i < columns; i++) {
        context.lineTo(
          (box * (i + 0.5)) / columns,
          box * (0.5 - responses.data[unit * columns + i] / 310),
        );
      }
      context.strokeStyle = css(muted, 0.8);
      context.stroke();
    }
    context.restore();
  });
}

export function startThumbnails() {
  effect(() => {
    const plan = layout.value;
    if (!plan) return;
    const context = blankContext(canvasById("thumbnails"), plan.width, plan.height);
    for (const column of plan.columns.filter(({ mode }) => mode !== "grid")) {
      drawColumn(context, column, images.value.arrays[`thumbnails.${column.layer}`]);
    }
  });
}
