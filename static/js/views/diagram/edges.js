/** Draws the edges, and the values that travel along them. */
import { effect } from "../../../vendor/signals.js";
import { css, palette } from "../../common/colours.js";
import { blankContext, canvasById, media } from "../../common/dom.js";
import { calm, frame } from "../../run/state.js";
import { largest } from "../../run/wire.js";
import { edgePoint } from "./layout.js";
import { edges, edgeValue, flow, layout, MATRICES, shownMatrix, spotlight } from "./scene.js";

const TRAVEL_MILLISECONDS = 600;
// Dashes tell negative from positive without colour, but a thicket of them is only noise.
const MOST_DASHED = 60;
/** In rem. An edge whose weight is 0 is still there to be trained. */
const THINNEST = 0.085;
const stillness = media("(prefers-reduced-motion: reduce)");

/** How each edge looks in this frame. @param {import("../../run/types.js").Frame} now @param {number} rem */
export function edgeStrokes(now, rem) {
  const [matrix, all, lit, active] = [shownMatrix.value, edges.value, spotlight.value, flow.value];
  const isBackward = MATRICES[matrix].direction === "backward";
  const colours = isBackward ? palette.value.backward : palette.value.forward;
  const values = all.map((edge) => edgeValue(now, matrix, edge));
  // A gradient has no natural size, so each is measured against the largest.
  const unit = isBackward ? largest(values) / 2 || 1 : 2.2;
  const thickest = Math.min(0.33, 0.07 + 7 / all.length) * rem;
  return all.map((edge, index) => {
    const strength = Math.tanh(Math.abs(values[index]) / unit);
    const chosen = lit ? lit(edge) : active ? edge.to.layer === active.into : null;
    const nearby = edge.to.layer === active?.into ? 2 : 1;
    const opacity =
      chosen === null ? 0.45 + 0.45 * strength : chosen ? 0.95 : nearby * (0.2 + 0.1 * strength);
    return {
      edge,
      colour: css(colours[Number(values[index] >= 0)], opacity),
      width: THINNEST * rem + thickest * strength,
      dash: values[index] < 0 && all.length <= MOST_DASHED ? [0.65 * rem, 0.18 * rem] : [],
    };
  });
}

function drawEdges() {
  const [now, plan] = [(edges.value.length > MOST_DASHED ? calm.edges : frame).value, layout.value];
  if (!now || !plan) return;
  const context = blankContext(canvasById("edges"), plan.width, plan.height);
  for (const { edge, colour, width, dash } of edgeStrokes(now, plan.rem)) {
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke(edge.path);
  }
}

/** Each dot is the term that its edge adds to a sum: weight × activation, or weight × delta. */
function animateFlow() {
  const [active, plan, now] = [flow.value, layout.value, frame.peek()];
  if (!active || !plan || !now || stillness.value) return undefined;
  const { into, backward } = active;
  const carried = now.arrays[backward ? `delta.${into}` : `a.${into - 1}`]?.data ?? [];
  const moving = edges.value.filter(({ to }) => to.layer === into);
  const terms = moving.map(
    (edge) => edgeValue(now, "theta", edge) * carried[backward ? edge.target : edge.source],
  );
  const most = largest(terms) || 1;
  const colours = backward ? palette.value.backward : palette.value.forward;
  const [canvas, began] = [canvasById("flow"), performance.now()];
  let request = 0;

  const draw = () => {
    const t = (performance.now() - began) / TRAVEL_MILLISECONDS;
    const context = blankContext(canvas, plan.width, plan.height);
    canvas.hidden = t >= 1;
    if (t >= 1) return;
    moving.forEach(({ from, source, to, target }, index) => {
      const { x, y } = edgePoint(from, source, to, target, backward ? 1 - t : t);
      context.beginPath();
      context.arc(x, y, plan.rem * (0.14 + 0.3 * Math.sqrt(Math.abs(terms[index]) / most)), 0, 7);
      context.fillStyle = css(colours[Number(terms[index] >= 0)]);
      context.fill();
    });
    request = requestAnimationFrame(draw);
  };
  draw();
  return () => {
    cancelAnimationFrame(request);
    canvas.hidden = true;
  };
}

export function startEdges() {
  effect(drawEdges);
  effect(animateFlow);
}
