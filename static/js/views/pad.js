/** A pad for drawing a digit, which the diagram then follows. */
import { html, svg } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { control } from "../common/dom.js";
import { brief } from "../common/format.js";
import { select } from "../common/widgets.js";
import { drawing } from "../run/options.js";
import { frame, phase } from "../run/state.js";
import { seek } from "../run/transport.js";

// The server's limits on one drawing.
const [MOST_STROKES, MOST_POINTS] = [12, 400];
const stroke = signal(/** @type {number[][]} */ ([]));

/** @param {PointerEvent} event */
function extend(event) {
  const pad = control(event);
  if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
  if (!pad.hasPointerCapture(event.pointerId)) return;
  const toPad = /** @type {SVGSVGElement} */ (event.currentTarget).getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPad);
  const point = [x, y].map(Math.round);
  if (String(point) === String(stroke.value.at(-1))) return;
  const room = stroke.value.length < MOST_POINTS;
  stroke.value = [...stroke.value.filter((_, index) => room || index % 2 === 0), point];
}

function finish() {
  if (!stroke.value.length) return;
  const strokes = [...(drawing.value?.strokes ?? []), stroke.value].slice(-MOST_STROKES);
  drawing.value = { strokes, label: drawing.value?.label ?? null };
  stroke.value = [];
  if (phase.value === "input") seek({ phase: "all" });
}

/** @param {import("../run/types.js").Setup} run */
function verdict(run) {
  const now = frame.value;
  if (!drawing.value || now?.example.row !== null) return "Draw one digit, any size.";
  const outputs = [...(now.arrays[`a.${run.sizes.length}`]?.data ?? [])];
  if (!outputs.length) return "Step forward to see its guess.";
  const best = outputs.indexOf(Math.max(...outputs));
  return html`It reads <b data-testid="guess">${run.outputs[best]}</b> with an output of ${brief(outputs[best])}`;
}

/** @param {import("../run/types.js").Setup} run */
export function padView(run) {
  const drawn = drawing.value;
  const paths = [...(drawn?.strokes ?? []), stroke.value].filter((points) => points.length);
  const labels = [["", "its guess"], ...run.outputs.map((name, index) => [String(index), name])];
  const relabel = (/** @type {string} */ text) => {
    drawing.value = drawn && { ...drawn, label: text ? Number(text) : null };
  };
  const clear = () => {
    drawing.value = null;
  };
  return html`<svg class="pad" viewBox="0 0 100 100" role="img" aria-label="Drawing pad"
      @pointerdown=${extend} @pointermove=${extend} @lostpointercapture=${finish}>
      ${paths.map((points) => svg`<path d="M${points.join("L")}h.01" />`)}
    </svg>
    <p role="status">${verdict(run)}</p>
    <div class="keys" ?inert=${!drawn}><span data-tip="The target y, which the backward pass needs">Target</span>
      ${select("Target of the drawing", labels, String(drawn?.label ?? ""), relabel)}
      <button class="button" @click=${clear}>Clear</button></div>`;
}
