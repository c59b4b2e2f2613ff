/** Around the boundary: its title, accuracy, colour scale, classes and choice of axes. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed } from "../../../vendor/signals.js";
import { CLASS_COLOURS } from "../../common/colours.js";
import { clamp } from "../../common/dom.js";
import { percent, significant } from "../../common/format.js";
import { shortNames } from "../../common/names.js";
import { checkbox, select } from "../../common/widgets.js";
import { neuronName } from "../../run/notation.js";
import { options, setOption } from "../../run/options.js";
import { isCalm, isStaged } from "../../run/panels.js";
import { field, frame, plane, setup } from "../../run/state.js";
import { SHAPES, shapeOf } from "./points.js";

const MOST_UNSCROLLED = 4;
/** About how many letters the names of all the classes have room for. */
const LEGEND_LETTERS = 100;

export function titleView() {
  const [run, now, focus] = [setup.value, frame.value, field.value?.focus];
  if (!run || !now) return html`<h2>Decision boundary</h2>`;
  if (focus) return html`<h2>Response of ${neuronName(focus)}</h2>`;
  const fit = plane.value?.axes.length === 1 ? "Fitted curve" : "Prediction";
  const [train, test] = [now.train_accuracy, now.test_accuracy];
  const accuracy = html`<span class="aside" data-tip="Accuracy: the share of examples that get the right class">
    train <b data-testid="train-accuracy">${percent(train ?? 0)}</b>
    ${test === null ? nothing : html`· test <b data-testid="test-accuracy">${percent(test)}</b>`}
  </span>`;
  const boundary = isStaged.value ? "Boundary" : "Decision boundary";
  return html`<h2>${train === null ? fit : plane.value ? boundary : "Guesses"}</h2>${train === null ? nothing : accuracy}`;
}

/** @param {number} shape @param {string} style */
export const marker = (shape, style) =>
  html`<svg class="marker ${style}" viewBox="-1.5 -1.5 3 3" aria-hidden="true"><path d=${SHAPES[shapeOf(shape)]} /></svg>`;

/** The ends of the colour scale, as text, so that the legend is redrawn only when they change. */
const scaleEnds = computed(() => {
  const shown = field.value;
  if (!shown || shown.levels.shape[1] === 1) return "";
  if (shown.levels.shape[0] > 1) return "unsure|sure";
  return shown.range
    .map((end) => (Number.isInteger(end) ? String(end).replace("-", "−") : significant(end, 2)))
    .join("|");
});

function colourScale() {
  if (!scaleEnds.value) return nothing;
  const [low, high] = scaleEnds.value.split("|");
  return html`<span class="scale" data-tip="The colour of the background is the output for that point">${low}<i class=${low === "unsure" ? "confidence" : ""}></i>${high}</span>`;
}

/** @param {import("../../run/types.js").Setup} run @param {number[]} axes */
function axisChoosers(run, axes) {
  const names = shortNames(run.axes, 15).map((name, index) => [String(index), name]);
  const choosers = ["Horizontal axis", "Vertical axis"].map((label, which) => {
    const choose = (/** @type {string} */ text) => {
      const swapped = Number(text) === axes[1 - which];
      setOption("axes")(String(swapped ? axes.toReversed() : axes.with(which, Number(text))));
    };
    return html`<span aria-hidden="true">${which ? "↑" : "→"}</span>${select(label, names, String(axes[which]), choose)}`;
  });
  return html`<div class="axes" data-tip="The other inputs take their typical value for each spot, from a straight-line fit. So a point can lie on the wrong colour and still be classified right.">${choosers}</div>`;
}

/** @param {import("../../run/types.js").Setup} run */
function classKeys(run) {
  const classes = run.task === "regression" ? [] : run.outputs;
  const isLong = classes.length > MOST_UNSCROLLED;
  const letters = clamp(Math.round(LEGEND_LETTERS / classes.length), 7, 24);
  return html`<div class="keys classes" tabindex=${isLong ? 0 : nothing} role="group" aria-label="Classes">
    ${shortNames(classes, letters).map((name, k) => html`<span data-tip=${name === classes[k] ? nothing : classes[k]}>${marker(k, `class-${k % CLASS_COLOURS}`)}${name}</span>`)}
    ${run.train < run.examples ? html`<span data-tip="Hollow points are never trained on">${marker(1, "hollow")}test</span>` : nothing}
  </div>`;
}

export function legendView() {
  const [run, drawn] = [setup.value, plane.value];
  if (!run || !drawn) return nothing;
  const isPlane = drawn.axes.length === 2;
  const canHarden = run.task !== "regression" && isPlane && !isCalm.value;
  return html`
    ${run.axes.length > 2 && isPlane && !isStaged.value ? axisChoosers(run, drawn.axes) : nothing}
    ${classKeys(run)}
    <div class="keys apart">
      ${colourScale()}
      ${canHarden ? checkbox("Hard boundary", Boolean(options.hard.value), setOption("hard"), "Show only the predicted class, not how sure the network is") : nothing}
    </div>`;
}
