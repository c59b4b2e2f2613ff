/** The Check tab: backpropagation beside central differences, and what each costs. */
import { html, nothing, svg } from "../../../vendor/lit.js";
import { computed, effect, signal } from "../../../vendor/signals.js";
import { frameChart, lineChart, spanOf } from "../../common/chart.js";
import { remPixels } from "../../common/dom.js";
import { counted, significant, tick, whole } from "../../common/format.js";
import { post } from "../../common/http.js";
import { select } from "../../common/widgets.js";
import { takeSnapshot } from "../../run/moment.js";
import { entryName, symbol } from "../../run/notation.js";
import { inspect, options, subject } from "../../run/options.js";
import { edits, frame, playing, setup } from "../../run/state.js";
import { costTable, matrixName } from "./costs.js";
import { printed } from "./quantities.js";

/**
 * @typedef {import("../../models.js").Place} Place
 * @typedef {object} Study
 * @property {"passed" | "failed" | "inconclusive"} outcome
 * @property {boolean} sampled
 * @property {number} relative_difference
 * @property {number} epsilon
 * @property {{verdict: string, relative_difference: number, checked: number, kinks: number}[]} layers
 * @property {(Place & {gradient: number, numerical: number | null})[]} entries
 * @property {number[][]} errors
 * @property {{weight: Place, points: number[][], here: number[], secant: number[][], numerical: number | null, gradient: number}} curve
 * @property {import("./costs.js").Costs} costs
 */

const EPSILONS = [1, 0.3, 0.1, 0.01, 1e-4, 1e-6, 1e-9, 1e-12];
const SETTLE_MILLISECONDS = 120;
const epsilon = signal(1e-4);
const study = signal(/** @type {Study | string | null} */ (null));
const step = computed(() => frame.value?.step);

/** Checks again whenever the weights have come to rest somewhere new. */
function keepChecking() {
  effect(() => {
    if (options.tab.value !== "check" || playing.value || !setup.value) return undefined;
    void [step.value, edits.value];
    const chosen = subject.value?.kind === "weight" ? subject.value : null;
    const weight = chosen && { matrix: chosen.layer - 2, row: chosen.unit, column: chosen.column };
    const [question, abort] = [{ epsilon: epsilon.value, weight }, new AbortController()];
    const timer = setTimeout(async () => {
      const answer = await takeSnapshot()
        .then((snapshot) =>
          post("api/gradient-check/study", { snapshot, ...question }, abort.signal),
        )
        .catch((error) => error.message);
      if (!abort.signal.aborted) study.value = answer;
    }, SETTLE_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  });
  effect(() => {
    void [step.value, edits.value, setup.value];
    study.value = null;
  });
}

/** @param {Place} place */
const weightName = ({ matrix, row, column }) =>
  symbol(entryName({ q: "theta", layer: matrix + 2, unit: row, column }));

/** @param {Study} result */
function headline({ outcome, layers }) {
  if (outcome === "passed") return "The gradient is right.";
  if (outcome === "failed") return "The gradient is wrong.";
  const some = (/** @type {string} */ name) => layers.some((layer) => layer.verdict === name);
  const where = some("passed") ? " in some layers" : "";
  if (some("epsilon too large")) return `This ε is too large to tell${where}.`;
  if (some("too small to check")) return `Too small to check with this ε${where}.`;
  return `Nothing could be checked${where}.`;
}

/** @param {Study} result */
function verdict(result) {
  const { outcome, sampled, layers, relative_difference: difference, costs } = result;
  const total = (/** @type {"checked" | "kinks"} */ key) =>
    layers.reduce((sum, layer) => sum + layer[key], 0);
  const extent = sampled
    ? `a sample of ${whole(total("checked"))} of the ${whole(costs.parameters)} parameters`
    : counted(total("checked"), "parameter");
  const kinks = total("kinks") ? ` Left out at a kink of ReLU or L1: ${total("kinks")}.` : "";
  const title = headline(result);
  // Bold is green or red here, and a check that could not tell is neither.
  return html`<p class="verdict ${outcome}" role="status">${outcome === "inconclusive" ? html`<strong>${title}</strong>` : html`<b>${title}</b>`}
    Relative difference ${significant(difference, 2)} over ${extent}.${kinks}</p>`;
}

/** @param {Study} result */
function sideBySide({ layers, entries }) {
  /** @param {Study["entries"][number]} entry */
  const line = (entry) => {
    const pick = () =>
      inspect({ kind: "weight", layer: entry.matrix + 2, unit: entry.row, column: entry.column });
    return html`<tr><th scope="row"><button class="term forward" @click=${pick}>${weightName(entry)}<span class="hidden-text">Show its cost curve</span></button></th>
      <td>${printed(entry.gradient)}</td><td>${entry.numerical === null ? "at a kink" : printed(entry.numerical)}</td></tr>`;
  };
  return html`<div class="scroller"><table class="figures">
    <tr><td></td><th scope="col">Backpropagation</th><th scope="col">Numerical</th></tr>
    ${layers.map(
      (layer, index) => html`<tr class="group"><th scope="row">${matrixName(index)}</th>
          <td colspan="2" class=${layer.verdict === "failed" ? "failed" : ""}>${layer.verdict}, ${significant(layer.relative_difference, 2)}</td></tr>
        ${entries.filter(({ matrix }) => matrix === index).map(line)}`,
    )}
  </table></div>`;
}

function chartSize() {
  const rem = remPixels();
  return { width: 15 * rem, height: 9.5 * rem, rem };
}

/** @param {Study} result */
function errorChart({ errors, epsilon: chosen }) {
  const points = errors.filter(([, error]) => error > 0);
  const axes = frameChart(
    chartSize(),
    { low: 1e-12, high: 1, log: true },
    spanOf(
      points.map(([, error]) => error),
      true,
    ),
  );
  const mark = svg`<line class="now" x1=${axes.x.at(chosen)} x2=${axes.x.at(chosen)} y1=${axes.y.from} y2=${axes.y.to} />`;
  return html`<figure class="plot"><figcaption>Relative difference against ε</figcaption>
    <div>${lineChart(axes, "Relative difference against epsilon", [{ style: "", points }], mark)}</div>
    <small>Left: rounding. Right: the curve bends.</small></figure>`;
}

/** @param {Study} result */
function costChart({ curve: { weight, points, here, secant, numerical, gradient } }) {
  if (points.length < 2 || numerical === null) return nothing;
  const [low, high] = [points[0][0], points[points.length - 1][0]];
  const costs = points.map(([, cost]) => cost);
  const margin = (Math.max(...costs) - Math.min(...costs)) * 0.15 || 0.1;
  const axes = frameChart(
    chartSize(),
    { low, high },
    { low: Math.min(...costs) - margin, high: Math.max(...costs) + margin },
  );
  /** @param {number[]} through @param {number} slope */
  const straight = ([x, y], slope) => points.map(([at]) => [at, y + slope * (at - x)]);
  const lines = [
    { style: "", points },
    { style: "tangent", points: straight(here, gradient) },
    { style: "secant", points: straight(secant[0], numerical) },
  ];
  const dots = [...secant, here].map(
    ([x, y], i) =>
      svg`<circle class=${i < 2 ? "secant" : "now"} cx=${axes.x.at(x)} cy=${axes.y.at(y)} r="3" />`,
  );
  return html`<figure class="plot"><figcaption>The cost against ${weightName(weight)}</figcaption>
    <div>${lineChart(axes, "The cost against one weight, with its tangent and secant", lines, dots)}</div>
    <small><i class="key tangent"></i>tangent ${significant(gradient, 4)} <i class="key secant"></i>secant ${significant(numerical, 4)}</small></figure>`;
}

export function checkView() {
  const result = study.value;
  if (playing.value) return html`<p class="story">Pause to check the gradient.</p>`;
  if (typeof result === "string") return html`<p class="fault" role="alert">${result}</p>`;
  if (!result) return html`<p class="story">Checking…</p>`;
  const choices = EPSILONS.map((value) => [String(value), `ε = ${tick(value)}`]);
  const choose = (/** @type {string} */ text) => {
    epsilon.value = Number(text);
  };
  return html`<div class="corner">${select("Epsilon", choices, String(epsilon.value), choose)}</div>
    ${verdict(result)}
    <div class="matrices top">${sideBySide(result)}${errorChart(result)}${costChart(result)}</div>
    ${costTable(result.costs)}`;
}

keepChecking();
