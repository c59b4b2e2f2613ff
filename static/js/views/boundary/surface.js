/** Turns the server's coarse grid into a smooth surface, and finds where it crosses zero. */
import { contours } from "../../../vendor/d3.js";
import { clamp, range } from "../../common/dom.js";

/** @typedef {{side: number, planes: Float32Array[]}} Surface */

/** The field's values, a plane for each output or class. @param {import("../../run/state.js").Field} field */
export function planesOf({ levels, low, unit }) {
  const [count, rows, columns] = levels.shape;
  return range(count).map((k) => {
    const plane = new Float32Array(rows * columns);
    for (let i = 0; i < plane.length; i++) {
      plane[i] = Math.sinh(low + unit * levels.data[k * plane.length + i]);
    }
    return plane;
  });
}

/** Stretches each row `factor` times with Catmull-Rom splines, and transposes. @param {Float32Array} values @param {number} columns @param {number} factor */
function stretch(values, columns, factor) {
  const rows = values.length / columns;
  const result = new Float32Array(values.length * factor);
  for (let x = 0; x < columns * factor; x++) {
    const place = (x + 0.5) / factor - 0.5;
    const cell = clamp(Math.floor(place), 0, columns - 2);
    const t = place - cell;
    for (let row = 0, i = cell; row < rows; row++, i += columns) {
      const b = values[i];
      const c = values[i + 1];
      // Past the edge the line goes straight on, so that contours do not bend there.
      const a = cell > 0 ? values[i - 1] : 2 * b - c;
      const d = cell < columns - 2 ? values[i + 2] : 2 * c - b;
      result[x * rows + row] =
        b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }
  }
  return result;
}

/** @param {import("../../run/state.js").Field} field @returns {Surface} */
export function surfaceOf(field) {
  const cells = field.levels.shape[2];
  const factor = cells < 50 ? 3 : 2;
  const planes = planesOf(field).map((plane) =>
    stretch(stretch(plane, cells, factor), cells, factor),
  );
  return { side: cells * factor, planes };
}

/** For each class, its lead over the best of the others. @param {Float32Array[]} planes */
export function leads(planes) {
  const result = planes.map((plane) => new Float32Array(plane.length));
  for (let i = 0; i < planes[0].length; i++) {
    let [best, second] = [-Infinity, -Infinity];
    for (const plane of planes) {
      second = Math.max(second, Math.min(best, plane[i]));
      best = Math.max(best, plane[i]);
    }
    for (let k = 0; k < planes.length; k++) {
      result[k][i] = planes[k][i] - (planes[k][i] === best ? second : best);
    }
  }
  return result;
}

/** The outline of where a plane is above zero, as SVG path data in its own cells. @param {Float32Array} plane @param {number} side */
export function outline(plane, side) {
  const values = /** @type {number[]} */ (/** @type {unknown} */ (plane));
  const { coordinates } = contours().size([side, side]).contour(values, 1e-12);
  const ring = (/** @type {number[][]} */ points) =>
    `M${points.map(([x, y]) => `${x.toFixed(2)} ${y.toFixed(2)}`).join("L")}Z`;
  return coordinates.flat().map(ring).join("");
}
