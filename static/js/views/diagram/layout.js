/** Where each layer and neuron of the diagram goes. */
import { clamp, range } from "../../common/dom.js";

/** Wider layers are drawn as grids. The server uses the same number. */
export const NARROW = 16;

/**
 * How a neuron's numbers are arranged, from most room to least: the delta under its box, beside
 * it, all three in a line, or as coloured dots. A "grid" has a cell for each neuron.
 * @typedef {"stacked" | "side" | "line" | "mini" | "grid"} Mode
 *
 * @typedef {object} Column
 * @property {number} layer
 * @property {number} units
 * @property {Mode} mode
 * @property {number} box the side of a thumbnail, or of the whole grid
 * @property {number} pitch
 * @property {number} left where edges arrive
 * @property {number} right where edges leave
 * @property {number[]} centres the height of each neuron; for a grid, of its a and its δ
 *
 * @typedef {{columns: Column[], width: number, height: number, rem: number}} Layout
 */

const HEADING = 4.1;
/** Deep, wide networks shrink their grids and gaps to this, in rem, before they scroll. */
const SMALL_GRID = 2.6;
/** The room that each mode needs to the right of the box, in rem. */
const BESIDE = { stacked: 0, side: 4.3, line: 10.2, mini: 0, grid: 0 };

/** @param {number} units @param {number} room @param {boolean} isInput @param {boolean} cramped @param {number} grid the largest side of a grid @returns {{mode: Mode, box: number, pitch: number}} */
function arrange(units, room, isInput, cramped, grid) {
  if (units > NARROW) {
    const box = Math.min(grid, room / 2 - 2);
    return { mode: "grid", box, pitch: box + 2 };
  }
  const pitch = Math.min(8.5, room / units);
  const largest = cramped ? 3 : 3.7;
  if (isInput && pitch >= 2.9)
    return { mode: "stacked", box: Math.min(largest, pitch - 0.4), pitch };
  if (pitch >= 5.1) return { mode: "stacked", box: Math.min(largest, pitch - 2.4), pitch };
  const box = Math.min(3, pitch - 0.3);
  if (cramped || isInput) return { mode: "mini", box: Math.min(box, 2.7), pitch };
  return { mode: box >= 2.4 ? "side" : "line", box, pitch };
}

/** @param {number[]} sizes @param {string[]} inputs @param {import("../../common/dom.js").Size} size @returns {Layout} */
export function layOut(sizes, inputs, { width, height, rem }) {
  const room = Math.max(8, height / rem - HEADING - 0.3);
  const longest = sizes[0] > NARROW ? 0 : Math.max(...inputs.map((name) => name.length));
  const narrow = width < 35 * rem;
  const margins = [clamp(0.9 + 0.45 * longest, 1.8, narrow ? 4 : 5.6), narrow ? 2.3 : 4.8];

  /** @param {boolean} cramped @param {number} grid */
  const attempt = (cramped, grid) => {
    const shapes = sizes.map((units, index) => arrange(units, room, index === 0, cramped, grid));
    const used = shapes.reduce((sum, { mode, box }) => sum + box + BESIDE[mode], 0);
    const gap = (width / rem - margins[0] - margins[1] - used) / (sizes.length - 1);
    return { shapes, gap };
  };
  let leastGap = Math.max(...sizes) > NARROW ? 4.5 : 2.2;
  let { shapes, gap } = attempt(false, 6.5);
  if (gap < leastGap + 0.8) ({ shapes, gap } = attempt(true, 4.5));
  if (gap < leastGap && leastGap > SMALL_GRID) {
    ({ shapes, gap } = attempt(true, SMALL_GRID));
    leastGap = SMALL_GRID;
  }
  const spare = Math.max(0, gap - 17) * (sizes.length - 1);
  gap = clamp(gap, leastGap, 17);

  let x = margins[0] + spare / 2;
  const columns = shapes.map(({ mode, box, pitch }, index) => {
    const count = mode !== "grid" ? sizes[index] : index ? 2 : 1;
    const top = HEADING + (room - count * pitch) / 2 - (mode === "stacked" ? 0.3 : 0);
    const [left, right] = [x, x + box + BESIDE[mode]];
    x = right + gap;
    return {
      layer: index + 1,
      units: sizes[index],
      mode,
      box: box * rem,
      pitch: pitch * rem,
      left: left * rem,
      right: right * rem,
      centres: range(count).map((unit) => (top + (unit + 0.5) * pitch) * rem),
    };
  });
  return { columns, width: Math.max(width, Math.floor((x - gap + margins[1]) * rem)), height, rem };
}

/** A point of the edge between two neurons, `t` of the way along. @param {Column} from @param {number} source @param {Column} to @param {number} target @param {number} t */
export function edgePoint(from, source, to, target, t) {
  const [across, down] = [t * (1.5 - 1.5 * t + t * t), t * t * (3 - 2 * t)];
  const top = from.centres[source];
  return {
    x: from.right + (to.left - from.right) * across,
    y: top + (to.centres[target] - top) * down,
  };
}

/** The same curve as SVG path data. @param {Column} from @param {number} source @param {Column} to @param {number} target */
export function edgePath(from, source, to, target) {
  const [middle, start, end] = [
    (from.right + to.left) / 2,
    from.centres[source],
    to.centres[target],
  ];
  return `M${from.right} ${start}C${middle} ${start} ${middle} ${end} ${to.left} ${end}`;
}

/** How many cells a wide layer's grid has in a row. @param {Column} column */
export const gridSide = (column) => Math.ceil(Math.sqrt(column.units));
