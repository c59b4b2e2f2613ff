/** A plane on which to place one's own points. */
import { html, svg } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { control, dialogById, pointerIn, range, show } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { dialogActions, segmented } from "../../common/widgets.js";
import { chooseData } from "../../run/changes.js";
import { SHAPES } from "../boundary/points.js";

const [REACH, SPACING, MOST_POINTS] = [5, 0.35, 600];
const TOOLS = { 0: "Orange", 1: "Blue", 2: "Pink", erase: "Erase" };
const dialog = dialogById("sketch");
const points = signal(/** @type {{x: number, y: number, label: number}[]} */ ([]));
const tool = signal("0");

export const openSketch = () => dialog.showModal();

/** @param {PointerEvent} event */
function dab(event) {
  const pad = control(event);
  if (event.type === "pointerdown") pad.setPointerCapture(event.pointerId);
  if (!pad.hasPointerCapture(event.pointerId)) return;
  const [at, side] = [pointerIn(event, pad), pad.getBoundingClientRect().width];
  const [x, y] = [at.x / side, 1 - at.y / side].map((share) =>
    Number((REACH * (2 * share - 1)).toFixed(2)),
  );
  const far = points.value.filter((point) => Math.hypot(point.x - x, point.y - y) > SPACING);
  const isFree = far.length === points.value.length && Math.max(Math.abs(x), Math.abs(y)) <= REACH;
  if (tool.value === "erase") points.value = far;
  else if (isFree && far.length < MOST_POINTS)
    points.value = [...far, { x, y, label: Number(tool.value) }];
}

async function train() {
  // A class has its colour by its number, so pink is always the third of three.
  const hasPink = points.value.some(({ label }) => label === 2);
  const target = (/** @type {number} */ label) =>
    hasPink ? range(3).map((k) => Number(k === label)) : [label];
  const data = {
    x: points.value.map(({ x, y }) => [x, y]),
    y: points.value.map(({ label }) => target(label)),
    shuffle: true,
  };
  dialog.close();
  await chooseData(data);
}

function view() {
  const hasClasses = new Set(points.value.map(({ label }) => label)).size > 1;
  const choose = (/** @type {string} */ name) => {
    tool.value = name;
  };
  const clear = () => {
    points.value = [];
  };
  return html`<div class="stack">
    <h2>Draw points <span class="aside">${hasClasses ? counted(points.value.length, "point") : "Click or drag, in two colours or three"}</span></h2>
    <div>${segmented("Tool", TOOLS, tool.value, choose)}</div>
    <svg class="pad" viewBox="${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}" role="img" aria-label="The plane" @pointerdown=${dab} @pointermove=${dab}>
      <path class="cross" d="M${-REACH} 0H${REACH}M0 ${-REACH}V${REACH}" />
      ${points.value.map(({ x, y, label }) => svg`<path class="class-${label}" transform="translate(${x} ${-y}) scale(0.11)" d=${SHAPES[label]} />`)}
    </svg>
    ${dialogActions(
      html`<button class="link" @click=${clear}>Clear</button>`,
      html`<button class="button primary" ?disabled=${!hasClasses} @click=${train}>Train on these</button>`,
    )}
  </div>`;
}

show("sketch", view);
