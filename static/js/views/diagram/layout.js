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
 * @typedef {{columns: Column[], width: number, height: number, rem: number, letters: number}} Layout
 *   `letters` is how many fit on a line of an input's name.
 */

/** From one layer's heading to the next, and the width of a letter of an input's name, in rem. */
const [LEAST_SPACING, LETTER] = [4.6, 0.53];
/** The room that each mode needs to the right of the box, in rem. */
const BESIDE = { stacked: 0, side: 5.3, line: 13, mini: 0, grid: 0 };

/**
 * Ways to draw a network, from the roomiest to the tightest: the largest side of a box and of a
 * grid, and the gap that it needs between layers, in rem. The first that fits is used.
 * @typedef {{box: number, grid: number, gap: number, modes: Mode[]}} Fit
 * @type {Fit[]}
 */
const FITS = [
  { box: 4.8, grid: 9, gap: 14, modes: ["stacked", "side", "line"] },
  { box: 3.7, grid: 6.5, gap: 3, modes: ["stacked", "side", "line"] },
  { box: 3, grid: 4.5, gap: 2.2, modes: ["stacked"] },
  { box: 2.5, grid: 2.6, gap: 2.1, modes: [] },
];

/** @param {number} units @param {number} room @param {boolean} isInput @param {Fit} fit @returns {{mode: Mode, box: number, pitch: number}} */
function arrange(units, room, isInput, fit) {
  if (units > NARROW) {
    const box = Math.min(fit.grid, room / 2 - 2);
    return { mode: "grid", box, pitch: box + 2 };
  }
  const pitch = Math.min(Math.max(8.5, 2.3 * fit.box), room / units);
  if (isInput && pitch >= 2.9)
    return { mode: "stacked", box: Math.min(fit.box, pitch - 0.4), pitch };
  if (pitch >= 4.8 && fit.modes.includes("stacked"))
    return { mode: "stacked", box: Math.min(fit.box, pitch - 2.4), pitch };
  const box = Math.min(3, fit.box, pitch - 0.3);
  const mode = box >= 2.4 ? "side" : "line";
  if (isInput || !fit.modes.includes(mode)) return { mode: "mini", box: Math.min(box, 2.7), pitch };
  return { mode, box, pitch };
}

/**
 * @param {import("../../run/types.js").Setup} run @param {import("../../common/dom.js").Size} size
 * @param {number} heading the height of the layers' headings, in rem
 * @returns {Layout}
 */
export function layOut({ sizes, inputs, task }, { width, height, rem }, heading) {
  const room = Math.max(8, height / rem - heading - 0.3);
  const longest = sizes[0] > NARROW ? 0 : Math.max(...inputs.map((name) => name.length));
  const narrow = width < 35 * rem;
  const letters = Math.min(longest, narrow ? 9 : width < 60 * rem ? 13 : 22);
  const after = narrow ? 2.6 : task === "classes" ? 5.4 : 4.4;
  const margins = [Math.max(1.9, 0.9 + LETTER * letters), after];

  const attempts = FITS.map((fit) => {
    const shapes = sizes.map((units, index) => arrange(units, room, index === 0, fit));
    const widths = shapes.map(({ mode, box }) => box + BESIDE[mode]);
    const used = widths.reduce((sum, each) => sum + each, margins[0] + margins[1]);
    // The picture of a matrix goes between a grid and its neighbour.
    const forPictures = Math.max(...sizes) > NARROW ? Math.min(5.3, fit.grid) : 0;
    const least = Math.max(fit.gap, forPictures, LEAST_SPACING - Math.min(...widths));
    return { shapes, least, free: (width / rem - used) / (sizes.length - 1) };
  });
  const { shapes, least, free } =
    attempts.find((each) => each.free >= each.least) ?? attempts[FITS.length - 1];
  const gap = clamp(free, least, 17);
  const spare = Math.max(0, free - gap) * (sizes.length - 1);

  let x = margins[0] + spare / 2;
  const columns = shapes.map(({ mode, box, pitch }, index) => {
    const count = mode !== "grid" ? sizes[index] : index ? 2 : 1;
    const top = heading + (room - count * pitch) / 2 - (mode === "stacked" ? 0.3 : 0);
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
  return {
    columns,
    width: Math.max(width, Math.floor((x - gap + margins[1]) * rem)),
    height,
    rem,
    letters,
  };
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
