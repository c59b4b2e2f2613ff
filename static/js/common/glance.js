/** A run at a glance, from the server's summary of it: a small boundary and a small curve. */
import { html, ref } from "../../vendor/lit.js";
import { scale, spanOf } from "./chart.js";
import { CLASS_COLOURS, palette, picture, shade } from "./colours.js";

/**
 * @typedef {{rows: number, columns: number, classes: boolean, data: string}} Picture
 * @typedef {object} Summary
 * @property {number} epoch
 * @property {boolean} playing
 * @property {boolean} diverged
 * @property {number | null} train_loss
 * @property {number | null} test_loss
 * @property {number | null} train_accuracy
 * @property {number | null} test_accuracy
 * @property {number[][]} curve
 * @property {string} settings
 * @property {string[]} notices
 * @property {{id: string, title: string, index: number, steps: number} | null} lesson
 * @property {Picture | null} picture
 */

/** What each canvas shows. @type {WeakMap<Element, {data: string, colours: unknown}>} */
const painted = new WeakMap();

/** @param {Picture} boundary */
export function boundaryView({ rows, columns, classes, data }) {
  const colours = palette.value;
  /** @param {Element | undefined} canvas */
  const paint = (canvas) => {
    if (!(canvas instanceof HTMLCanvasElement)) return;
    const last = painted.get(canvas);
    if (last?.data === data && last.colours === colours) return;
    painted.set(canvas, { data, colours });
    const bytes = atob(data);
    /** @param {number} index */
    const pixelAt = (index) => {
      const cell = (bytes.charCodeAt(index) << 24) >> 24;
      return classes
        ? shade(colours.classRamps[cell % CLASS_COLOURS], 1)
        : shade(colours.washRamp, cell / 127);
    };
    picture(columns, rows, pixelAt, canvas);
  };
  return html`<canvas role="img" aria-label="Decision boundary" ${ref(paint)}></canvas>`;
}

/** @param {number[][]} curve */
export function curveView(curve) {
  const x = scale({ low: curve[0]?.[0], high: curve.at(-1)?.[0] ?? 1 }, 0, 100);
  const y = scale(spanOf(curve.map(([, loss]) => loss)), 30, 0);
  const points = curve.map(([epoch, loss]) => `${x.at(epoch).toFixed(1)},${y.at(loss).toFixed(1)}`);
  return html`<svg viewBox="0 0 100 30" preserveAspectRatio="none" role="img" aria-label="Training loss by epoch">
    <polyline points=${points.join(" ")} />
  </svg>`;
}
