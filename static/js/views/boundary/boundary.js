/** The decision boundary, heat map or fitted curve, with its axes and points. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed, effect } from "../../../vendor/signals.js";
import { scale } from "../../common/chart.js";
import {
  blankContext,
  byId,
  canvasById,
  clamp,
  pointerIn,
  show,
  sizeOf,
} from "../../common/dom.js";
import { tick } from "../../common/format.js";
import { shortNames } from "../../common/names.js";
import { follow, options } from "../../run/options.js";
import { isStaged } from "../../run/panels.js";
import { field, frame, plane, setup } from "../../run/state.js";
import { beside } from "../compare/beside.js";
import { legendView, titleView } from "./legend.js";
import { curvesView, outlinesView } from "./outlines.js";
import { drawPoints, heightSpan, pointRadius, points } from "./points.js";
import { paintRegions } from "./regions.js";

const size = sizeOf(byId("plane"));
const side = computed(() => Math.floor(size.value.width));
const isCurve = computed(() => plane.value?.axes.length === 1);
const neuronRange = computed(() => (field.value?.kind === "neuron" ? field.value.range[1] : 0));

/** The vertical axis: an input's, or with one input, the output's or a neuron's. */
const upward = computed(() => {
  const [low, high] = plane.value?.ranges[1] ?? [];
  if (!isCurve.value) return { low, high };
  const reach = 1.1 * neuronRange.value;
  return reach ? { low: -reach, high: reach } : heightSpan.value;
});

/** @param {import("../../run/state.js").Field} shown */
const curves = (shown) => curvesView(shown, upward.value, setup.value);

function fieldView() {
  const [shown, canvas] = [field.value, canvasById("field")];
  canvas.hidden = !shown || isCurve.value;
  if (!shown) return nothing;
  if (isCurve.value) return curves(shown);
  const regions = paintRegions(canvas, shown, setup.value?.task !== "regression");
  return outlinesView(regions, Boolean(options.hard.value));
}

/** The last pinned run's boundary or curve, where it was drawn on these same axes. */
function pinnedOverlay() {
  const other = beside.value.at(-1);
  byId("pinned-outline").className = other?.colour ?? "";
  const comparable = String(other?.plane?.ranges) === String(plane.value?.ranges);
  if (!other?.field || !comparable || field.value?.focus) return nothing;
  return isCurve.value ? curves(other.field) : other.regions && outlinesView(other.regions);
}

function axesView() {
  const [drawn, run] = [plane.value, setup.value];
  if (!drawn || !run) return nothing;
  const [low, high] = drawn.ranges[0];
  const [x, y] = [scale({ low, high }, 0, 100), scale(upward.value, 100, 0)];
  const { width, rem } = size.value;
  const all = shortNames(run.axes, Math.max(6, Math.floor(width / (0.55 * rem))));
  const names = [all[drawn.axes[0]], isCurve.value ? "" : all[drawn.axes[1]]];
  const count = clamp(width / (3.5 * rem), 2, 5);
  return html`
    ${x.marks(count).map((mark) => html`<span class="across" .style=${`left: ${x.at(mark)}%`}>${tick(mark)}</span>`)}
    ${y.marks(count).map((mark) => html`<span class="up" .style=${`top: ${y.at(mark)}%`}>${tick(mark)}</span>`)}
    ${run.axes.length > 2 && !isStaged.value ? nothing : html`<b class="across">${names[0]}</b><b class="up">${names[1]}</b>`}`;
}

function ringView() {
  const now = frame.value;
  const place = now?.arrays.place?.data;
  if (!now || !place || (isCurve.value && neuronRange.value)) return nothing;
  const y = place[1] ?? points.value.find(({ row }) => row === now.example.row)?.y ?? 0;
  const width = 2 * pointRadius(points.value.length, side.value) + 11;
  return html`<i class="ring" .style=${`left: ${100 * place[0]}%; bottom: ${100 * y}%; width: ${width}px`}></i>`;
}

/** @param {MouseEvent} event */
function followNearest(event) {
  const { x, y } = pointerIn(event, byId("plane"));
  const distances = points.value.map((p) =>
    Math.hypot(p.x * side.value - x, (1 - p.y) * side.value - y),
  );
  const least = Math.min(...distances);
  if (least < 1.6 * size.value.rem) follow(points.value[distances.indexOf(least)].row);
}

export function startBoundary() {
  show("boundary-title", titleView);
  show("outlines", fieldView);
  show("plane-axes", axesView);
  show("ring", ringView);
  show("pinned-outline", pinnedOverlay);
  effect(() => {
    const hasPlane = !setup.value || Boolean(plane.value);
    byId("plane-room").hidden = !hasPlane;
    document.body.classList.toggle("with-plane", hasPlane);
  });
  show("boundary-legend", legendView);
  effect(() => {
    const context = blankContext(canvasById("points"), side.value, side.value);
    if (!(isCurve.value && neuronRange.value)) drawPoints(context, side.value, points.value);
  });
  byId("plane").addEventListener("click", followNearest);
}
