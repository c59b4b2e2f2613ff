/** A small boundary or fitted curve with its points, for a run that is not the one on screen. */
import { html, ref } from "../../../vendor/lit.js";
import { curvesView, outlinesView } from "./outlines.js";
import { drawPoints, heightSpanOf, pointsOf } from "./points.js";

const SIDE = 480;
/** The portrait that each canvas shows. @type {WeakMap<Element, unknown>} */
const painted = new WeakMap();

/** @param {import("../compare/compared.js").Portrait} portrait */
export function miniature(portrait) {
  const { plane, field, setup, picture, regions } = portrait;
  if (!plane || !field) return html`<p class="miniature aside">Too many inputs to draw</p>`;
  /** @param {Element | undefined} canvas */
  const paint = (canvas) => {
    const context = canvas instanceof HTMLCanvasElement && canvas.getContext("2d");
    if (!context || painted.get(canvas) === portrait) return;
    painted.set(canvas, portrait);
    context.reset();
    if (picture) context.drawImage(picture, 0, 0, SIDE, SIDE);
    drawPoints(context, SIDE, pointsOf(plane, setup));
  };
  return html`<div class="miniature" role="img" aria-label="Its output over the examples">
    <canvas width=${SIDE} height=${SIDE} ${ref(paint)}></canvas>
    ${regions ? outlinesView(regions) : curvesView(field, heightSpanOf(plane, setup), setup)}
  </div>`;
}
