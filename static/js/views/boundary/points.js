/** The examples as points: where each is, and how it is drawn. */
import { computed } from "../../../vendor/signals.js";
import { CLASS_COLOURS, css, mix, palette } from "../../common/colours.js";
import { range } from "../../common/dom.js";
import { plane, setup } from "../../run/state.js";

/** Each class's shape, as SVG path data of radius about 1. */
export const SHAPES = [
  "M0-1.25L1.2.9H-1.2Z",
  "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0Z",
  "M-.9-.9H.9V.9H-.9Z",
  "M0-1.3L1.3 0 0 1.3-1.3 0Z",
  "M0 1.25L1.2-.9H-1.2Z",
  "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
  "M1.25 0L-.9 1.2V-1.2Z",
  "M-1.25 0L.9 1.2V-1.2Z",
  "M0-1.4L.4-.5 1.35-.45.6.25.85 1.2 0 .65-.85 1.2-.6.25-1.35-.45-.4-.5Z",
  "M-1.1-.55L-.55-1.1 0-.55.55-1.1 1.1-.55.55 0 1.1.55.55 1.1 0 .55-.55 1.1-1.1.55-.55 0Z",
  "M-1.3-.5H1.3V.5H-1.3Z",
  "M-.5-1.3H.5V1.3H-.5Z",
  "M-1.1-1.1H1.1L.2 0 1.1 1.1H-1.1L-.2 0Z",
  "M-1.1-1.1V1.1L0 .2 1.1 1.1V-1.1L0-.2Z",
  "M-1.25.6A1.25 1.25 0 0 1 1.25.6Z",
  "M-1.25-.6A1.25 1.25 0 0 0 1.25-.6Z",
  "M-1.1-1.1H1.1V-.3H.4V1.1H-.4V-.3H-1.1Z",
  "M-1-1.1H-.1V.2H1.1V1.1H-1Z",
  "M0-1.1L1.2.3.7 1 0 .1-.7 1-1.2.3Z",
  "M0 1.1L1.2-.3.7-1 0-.1-.7-1-1.2-.3Z",
];

/** Past the last shape they come round again, each time with another colour. @param {number} label */
export const shapeOf = (label) => (label + Math.floor(label / (2 * SHAPES.length))) % SHAPES.length;

/** @import {Plane} from "../../run/state.js"; @import {Setup} from "../../run/types.js" */

/** With one input, the vertical axis is the target's. @param {Plane | null} drawn @param {Setup | null} run */
export function heightSpanOf(drawn, run) {
  const targets = [...(drawn?.targets.data ?? [])];
  const numeric = run?.task === "regression";
  const [low, high] = numeric ? [Math.min(...targets), Math.max(...targets)] : [0, 1];
  const margin = (high - low) * (targets.length < 10 ? 0.3 : 0.12) || 1;
  return {
    low: low - margin,
    high: high + margin,
    middle: (low + high) / 2,
    half: (high - low) / 2,
  };
}

/** Places run from 0 to 1, rightwards and upwards. @param {Plane | null} drawn @param {Setup | null} run */
export function pointsOf(drawn, run) {
  if (!drawn || !run) return [];
  const { low, high, middle, half } = heightSpanOf(drawn, run);
  const { classes, forward, neutral, card, ink } = palette.value;
  const axes = drawn.axes.length;
  return range(drawn.rows.shape[0]).map((i) => {
    const [row, target] = [drawn.rows.data[i], drawn.targets.data[i]];
    const [numeric, isTest] = [run.task === "regression", row >= run.train];
    const share = (target - middle) / (half || 1);
    const colour = numeric
      ? mix(neutral, forward[Number(share >= 0)], Math.abs(share))
      : classes[target % CLASS_COLOURS];
    const height = run.task === "classes" ? 1 : target;
    const plain = numeric && axes === 1 ? forward[1] : colour;
    const rim = numeric && axes === 2 ? css(ink, 0.45) : css(card);
    return {
      row,
      isTest,
      x: drawn.places.data[i * axes],
      y: axes === 2 ? drawn.places.data[i * 2 + 1] : (height - low) / (high - low),
      shape: numeric ? 1 : shapeOf(target),
      fill: css(isTest ? card : plain),
      stroke: isTest ? css(plain) : rim,
    };
  });
}

export const heightSpan = computed(() => heightSpanOf(plane.value, setup.value));
export const points = computed(() => pointsOf(plane.value, setup.value));

/** @param {number} count @param {number} side */
export const pointRadius = (count, side) =>
  side * (count < 20 ? 0.03 : count < 700 ? 0.0115 : 0.007);

const paths = SHAPES.map((shape) => new Path2D(shape));

/** The points in pixels, training points last so that they go on top. @param {number} side */
export function marks(side, all = points.value) {
  const radius = pointRadius(all.length, side);
  return all.toReversed().map((point) => ({
    ...point,
    x: point.x * side,
    y: (1 - point.y) * side,
    size: radius * (point.isTest ? 0.85 : 1),
    width: point.isTest ? 0.4 : 0.22,
  }));
}

/** @param {CanvasRenderingContext2D} context @param {number} side @param {ReturnType<typeof pointsOf>} all */
export function drawPoints(context, side, all) {
  for (const { x, y, size, shape, fill, stroke, width } of marks(side, all)) {
    context.save();
    context.transform(size, 0, 0, size, x, y);
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    context.fill(paths[shape]);
    context.stroke(paths[shape]);
    context.restore();
  }
}
