/** A line chart in SVG. */
import { ticks } from "../../vendor/d3.js";
import { html, nothing, svg } from "../../vendor/lit.js";
import { clamp } from "./dom.js";
import { tick } from "./format.js";

/**
 * @typedef {{low: number, high: number, log?: boolean}} Span
 * @typedef {{style: string, points: number[][]}} Line
 * @typedef {ReturnType<typeof scale>} Scale
 */

/** Maps a span to the pixels `from` to `to`. @param {Span} span @param {number} from @param {number} to */
export function scale({ low, high, log }, from, to) {
  const warp = log ? Math.log10 : (/** @type {number} */ value) => value;
  const [start, length] = [warp(low), warp(high) - warp(low) || 1];
  return {
    from,
    to,
    /** @param {number} value */
    at: (value) => from + clamp((warp(value) - start) / length, -2, 3) * (to - from),
    /** The value at a pixel, on a linear scale. @param {number} place */
    valueAt: (place) => low + ((place - from) / (to - from)) * (high - low),
    /** @param {number} count */
    marks(count) {
      if (!log) return ticks(low, high, count);
      const powers = ticks(start, start + length, count).filter(Number.isInteger);
      if (powers.length > 1) return powers.map((power) => 10 ** power);
      // Over about one power of ten, evenly spaced values would all crowd at the top.
      const round = [0, 1, 2]
        .flatMap((more) => [1, 2, 5].map((digit) => digit * 10 ** (Math.floor(start) + more)))
        .filter((value) => value >= low && value <= high);
      return round.length > 2 ? round : ticks(low, high, count);
    },
  };
}

/** The span of the values, from 0 unless it is logarithmic. @param {number[]} values */
export function spanOf(values, log = false) {
  const usable = log ? values.filter((value) => value > 0) : values;
  if (!usable.length) return { low: log ? 0.1 : 0, high: 1, log };
  const [low, high] = [Math.min, Math.max].map((pick) => usable.reduce((a, b) => pick(a, b)));
  const roomy = Math.min(high * (log ? 1.3 : 1.05), Number.MAX_VALUE);
  return log ? { low: low / 1.3, high: roomy, log } : { low: Math.min(0, low), high: roomy || 1 };
}

/** The scales of a chart of that size. @param {import("./dom.js").Size} size @param {Span} across @param {Span} up */
export function frameChart({ width, height, rem }, across, up) {
  const y = scale(up, height - 1.3 * rem, 0.4 * rem);
  const yMarks = y.marks(Math.max(2, height / (3 * rem)));
  const labelWidth = Math.max(3, ...yMarks.map((mark) => tick(mark).length)) * 0.48 * rem;
  const x = scale(across, labelWidth + 0.5 * rem, width - 0.6 * rem);
  return { x, y, yMarks, xMarks: x.marks(Math.max(2, width / (5.5 * rem))), width, height, rem };
}

/**
 * @param {ReturnType<typeof frameChart>} chart @param {string} label @param {Line[]} lines
 * @param {unknown} [overlay]
 */
export function lineChart(chart, label, lines, overlay = nothing) {
  const { x, y, xMarks, yMarks, width, height, rem } = chart;
  if (!width) return nothing;
  /** @param {number[][]} points */
  const path = (points) =>
    points.map(([a, b]) => `${x.at(a).toFixed(1)},${y.at(b).toFixed(1)}`).join(" ");
  return html`<svg class="chart" width=${width} height=${height} role="img" aria-label=${label}>
    ${yMarks.map(
      (mark) => svg`<line class="grid" x1=${x.from} x2=${x.to} y1=${y.at(mark)} y2=${y.at(mark)} />
        <text class="up" x=${x.from - 0.4 * rem} y=${y.at(mark)}>${tick(mark)}</text>`,
    )}
    ${xMarks.map(
      (mark) =>
        svg`<text class="across" x=${x.at(mark)} y=${height - 0.2 * rem}>${tick(mark)}</text>`,
    )}
    <svg width=${width} height=${y.from + 1}>
      ${lines.map(({ style, points }) => svg`<polyline class="line ${style}" points=${path(points)} />`)}
    </svg>
    ${overlay}
  </svg>`;
}
