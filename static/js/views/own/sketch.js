/** A plane on which to place one's own points. */
import { html, nothing, svg } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { clamp, control, dialogById, pointerIn, range, show } from "../../common/dom.js";
import { counted, decimal } from "../../common/format.js";
import { dialogActions, segmented } from "../../common/widgets.js";
import { chooseData } from "../../run/problems.js";
import { latestSpec } from "../../run/session.js";
import { setup } from "../../run/state.js";
import { SHAPES } from "../boundary/points.js";

const [REACH, SPACING, STRIDE, MOST_POINTS] = [5, 0.35, 0.5, 600];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, string>} */
const TOOLS = { 0: "Orange", 1: "Blue", 2: "Pink", erase: "Erase" };
const PINK = 2;
const dialog = dialogById("sketch");
const points = signal(/** @type {{x: number, y: number, label: number}[]} */ ([]));
const tool = signal("0");
/** Where the keyboard draws. */
const pen = signal([0, 0]);

/** The points that the pad last shared with a run. */
let shared = "";

/** Starts from the run on screen if its points were drawn, unless the pad has them already. */
export function openSketch() {
  const { x = [], y = [], shuffle } = latestSpec().data ?? {};
  /** @type {number[][][]} */
  const [places, targets] = [x, y];
  const fits = (/** @type {number[]} */ row) =>
    row.length === 2 && row.every((at) => Math.abs(at) <= REACH);
  const isDrawn =
    shuffle && setup.peek()?.task !== "regression" && targets[0].length <= 3 && places.every(fits);
  if (isDrawn && JSON.stringify([x, y]) !== shared) {
    shared = JSON.stringify([x, y]);
    const labels = targets.map((row) => (row.length > 1 ? row.indexOf(1) : Math.max(0, row[0])));
    points.value = places.map(([across, up], i) => ({ x: across, y: up, label: labels[i] }));
  }
  dialog.showModal();
}

/** @param {number[]} place */
function dab([x, y]) {
  const far = points.value.filter((point) => Math.hypot(point.x - x, point.y - y) > SPACING);
  const isFree = far.length === points.value.length && Math.max(Math.abs(x), Math.abs(y)) <= REACH;
  if (tool.value === "erase") points.value = far;
  else if (isFree && far.length < MOST_POINTS)
    points.value = [...far, { x, y, label: Number(tool.value) }];
}

/** @param {PointerEvent} event */
function onPointer(event) {
  const pad = control(event);
  if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
  if (!pad.hasPointerCapture(event.pointerId)) return;
  const [at, side] = [pointerIn(event, pad), pad.getBoundingClientRect().width];
  const shares = [at.x / side, 1 - at.y / side];
  dab(shares.map((share) => Number((REACH * (2 * share - 1)).toFixed(2))));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [arrow, limit] = [ARROWS[event.key], REACH - STRIDE];
  if (arrow) pen.value = pen.value.map((at, i) => clamp(at + STRIDE * arrow[i], -limit, limit));
  else if ([" ", "Enter"].includes(event.key)) dab(pen.value);
  else return;
  event.preventDefault();
}

/** The colour that pink points take when there are only two classes, or else null. */
function colourForPink() {
  const used = new Set(points.value.map(({ label }) => label));
  return used.size === 2 && used.has(PINK) ? Number(used.has(0)) : null;
}

async function train() {
  // A class has its colour by its number, and two classes are always numbered 0 and 1.
  const pink = colourForPink() ?? PINK;
  points.value = points.value.map((p) => (p.label === PINK ? { ...p, label: pink } : p));
  const hasThree = points.value.some(({ label }) => label === PINK);
  const target = (/** @type {number} */ label) =>
    hasThree ? range(3).map((k) => Number(k === label)) : [label];
  const data = {
    x: points.value.map(({ x, y }) => [x, y]),
    y: points.value.map(({ label }) => target(label)),
    shuffle: true,
  };
  shared = JSON.stringify([data.x, data.y]);
  dialog.close();
  await chooseData(data);
}

function view() {
  const hasClasses = new Set(points.value.map(({ label }) => label)).size > 1;
  const [[x, y], pink] = [pen.value, colourForPink()];
  const choose = (/** @type {string} */ name) => {
    tool.value = name;
  };
  const clear = () => {
    points.value = [];
  };
  return html`<div class="stack">
    <h2>Draw points <span class="aside">${hasClasses ? counted(points.value.length, "point") : "Click or drag, in two colours or three"}</span></h2>
    <div>${segmented("Tool", TOOLS, tool.value, choose)}</div>
    <svg class="pad" viewBox="${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}" role="application" aria-label="The plane" aria-describedby="sketch-keys" tabindex="0"
      @pointerdown=${onPointer} @pointermove=${onPointer} @keydown=${onKey}>
      <path class="cross" d="M${-REACH} 0H${REACH}M0 ${-REACH}V${REACH}" />
      ${points.value.map(({ x, y, label }) => svg`<path class="class-${label}" transform="translate(${x} ${-y}) scale(0.11)" d=${SHAPES[label]} />`)}
      <circle class="pen" cx=${x} cy=${-y} r=${SPACING} />
    </svg>
    <p id="sketch-keys" class="aside" role="status">Arrow keys move; Space draws at (${decimal(x, 1)}, ${decimal(y, 1)}).</p>
    ${pink === null ? nothing : html`<p class="aside">With only two classes, the pink points will turn ${TOOLS[pink].toLowerCase()}.</p>`}
    ${dialogActions(
      html`<button class="link" @click=${clear}>Clear</button>`,
      html`<button class="button primary" ?disabled=${!hasClasses} @click=${train}>Train on these</button>`,
    )}
  </div>`;
}

show("sketch", view);
