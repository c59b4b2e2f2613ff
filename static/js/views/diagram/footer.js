/** Under the diagram: what the edges show, and which example it follows. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed } from "../../../vendor/signals.js";
import { whole } from "../../common/format.js";
import { icon, segmented, textBox } from "../../common/widgets.js";
import { countWithin, entering } from "../../run/entering.js";
import { drawing, follow, followed, options, setOption } from "../../run/options.js";
import { isCalm, isStaged, isUnfolded } from "../../run/panels.js";
import { refusals } from "../../run/session.js";
import { frame, isFast, setup } from "../../run/state.js";
import { MATRICES, shownMatrix } from "./scene.js";

const row = computed(() => frame.value?.example.row ?? 0);

/** Why the example on show has no part in this update, if it has none. */
const outsider = computed(() => {
  const now = frame.value;
  if (!now || now.example.in_batch || isFast(now)) return "";
  if (now.example.row === null) return "Your drawing";
  return now.example.row < (setup.value?.train ?? 0)
    ? "Not in this batch"
    : "Test example: in no batch";
});

function edgeKey() {
  const shown = shownMatrix.value;
  const { noun, direction } = MATRICES[shown];
  const pending = options.edges.value === "gradient" && shown === "theta";
  return html`<span class="edge-key ${direction}" data-tip="A thicker edge is a larger ${noun}. Point at an edge or a neuron for the numbers.">
    ${pending ? "no gradient yet" : shown === options.edges.value && isUnfolded("edges") ? nothing : noun}
    <i class="key plus"></i>+ <i class="key minus"></i>−
  </span>`;
}

/** @param {number} examples */
function pager(examples) {
  const number = drawing.value ? "" : String(row.value + 1);
  if (isCalm.value)
    return number
      ? html`<span class="aside">Example ${number} of ${whole(examples)}</span>`
      : nothing;
  /** @param {number} next */
  const go = (next) => follow((next + examples) % examples);
  const typed = entering("Example", (text) => go(countWithin(text, 1, examples) - 1));
  void refusals.value;
  return html`<div class="pager" role="group" aria-label="Example">
    <button aria-label="Previous example" @click=${() => go((followed.value ?? row.value) - 1)}>${icon("left")}</button>
    <label>Example ${textBox("Example number", number, typed, { numeric: true })}</label>
    <span>of ${whole(examples)}</span>
    <button aria-label="Next example" @click=${() => go((followed.value ?? row.value) + 1)}>${icon("right")}</button>
  </div>`;
}

export function footerView() {
  const examples = setup.value?.examples;
  if (!examples) return nothing;
  const kinds = { theta: "Weights", gradient: "Gradients" };
  const isFollowing = (followed.value !== null || drawing.value) && !isStaged.value;
  return html`
    ${isUnfolded("edges") ? segmented("Edges show", kinds, options.edges.value, setOption("edges")) : nothing}
    ${edgeKey()}
    ${setup.value?.spec.network.biases === "frozen" ? html`<span class="aside" data-tip="They are used but never updated. The setting is called Biases.">Biases frozen</span>` : nothing}
    <span class="outsider" data-testid="outsider" data-tip="Its a and δ are shown, but they add nothing to this step's gradient.">${outsider.value}</span>
    ${isFollowing ? html`<button class="link" @click=${() => follow(null)}>Follow the batch</button>` : nothing}
    ${pager(examples)}`;
}
