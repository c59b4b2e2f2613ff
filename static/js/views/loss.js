/** The loss curves, along which the run is rewound. */
import { html, nothing, svg } from "../../vendor/lit.js";
import { computed, effect } from "../../vendor/signals.js";
import { frameChart, lineChart, spanOf } from "../common/chart.js";
import { byId, clamp, pointerIn, show, sizeOf } from "../common/dom.js";
import { counted, significant } from "../common/format.js";
import { checkbox } from "../common/widgets.js";
import { hasBlownUp } from "../run/blow-up.js";
import { FIELDS, valueIn } from "../run/fields.js";
import { offered, options, setOption } from "../run/options.js";
import { isCalm, isStaged } from "../run/panels.js";
import { curve, edits, frame } from "../run/state.js";
import { seek } from "../run/transport.js";
import { beside } from "./compare/beside.js";

const SHORTEST_AXIS = 10;
// A browser has taken over a scroll well before the finger strays this far to one side.
const SLIDE_PIXELS = 20;

/** Each curve's column in a row of `curve`, and its meaning. */
const SERIES = [
  { name: "train", column: 1, tip: "The mean loss of the training examples, without the penalty" },
  { name: "test", column: 2, tip: "The mean loss of examples that the network never trains on" },
  { name: "penalty", column: 3, tip: "What the L1 and L2 penalties add to the cost" },
];

const size = sizeOf(byId("loss-chart"));

/** The recorded epochs with this very step among them, and the curves that they have. */
const plotted = computed(() => {
  const now = frame.value;
  if (!now) return null;
  const here = [now.progress, now.train_loss, now.test_loss ?? 0, now.penalty];
  const before = curve.value.filter(([epoch]) => epoch < now.progress);
  const rows = [...before, here, ...curve.value.filter(([epoch]) => epoch > now.progress)];
  const has = [true, now.test_loss !== null, rows.some((row) => row[3] > 0)];
  return { now, here, rows, series: SERIES.filter((_, index) => has[index]) };
});

function readout() {
  if (!plotted.value) return nothing;
  const { now, here, series } = plotted.value;
  const hints =
    now.furthest > 0 && !now.playing && offered("back") && series.length < 3 && !isStaged.value;
  const figures = series.map(
    ({ name, column, tip }) => html`<span data-tip=${tip}><i class="key ${name}"></i>${name}
      <b data-testid="${name}-loss">${significant(here[column])}</b></span>`,
  );
  return [figures, hints ? html`<small class="hint">drag to rewind</small>` : nothing];
}

const axes = computed(() => {
  if (!plotted.value) return null;
  const { now, rows, series } = plotted.value;
  // A pinned run that blew up would flatten this one.
  const other = beside.value.flatMap(({ curve: theirs }) =>
    theirs.filter(([, loss]) => !hasBlownUp(loss, theirs[0][1])),
  );
  const values = [...rows, ...other].flatMap((row) => series.map(({ column }) => row[column]));
  const ends = beside.value.map((run) => run.now.progress);
  const across = { low: 0, high: Math.max(SHORTEST_AXIS, now.furthest, ...ends) };
  return frameChart(size.value, across, spanOf(values, Boolean(options.log.value)));
});

/** @param {import("../run/types.js").TimedEdit} edit */
function describeEdit(edit) {
  const settings = Object.entries(FIELDS).flatMap(([name, { label }]) => {
    const value = valueIn({ training: edit }, name);
    return value === undefined ? [] : [`${label} ${value}`];
  });
  const weights = edit.weights ? [`${counted(edit.weights.length, "weight")} typed in`] : [];
  return `Step ${edit.step}: ${[...settings, ...weights].join(", ")}`;
}

function chart() {
  if (!plotted.value || !axes.value) return nothing;
  const { now, rows, series } = plotted.value;
  const { x, y } = axes.value;
  /** @param {number[][]} from @param {string} style */
  const lines = (from, style) =>
    series.map(({ name, column }) => ({
      style: `${name} ${style}`,
      points: from.map((row) => [row[0], row[column]]),
    }));
  const marks = edits.value
    .filter(({ step }) => step > 0)
    .map(
      (edit) =>
        svg`<path class="edit" data-tip=${describeEdit(edit)} d="M${x.at(edit.progress)} ${y.from}V${y.to + 7}l-5-8h10l-5 8" />`,
    );
  const here = x.at(now.progress);
  const overlay = svg`${marks}
    <line class="now" x1=${here} x2=${here} y1=${y.from} y2=${y.to} />
    <circle class="now" cx=${here} cy=${Math.min(y.at(now.train_loss), y.from)} r="3" />`;
  const all = [
    ...beside.value.flatMap((run) =>
      lines(run.curve, `pinned ${run.colour}`).filter(
        ({ style }) => run.now.test_loss !== null || !style.startsWith("test"),
      ),
    ),
    ...lines(
      rows.filter(([epoch]) => epoch >= now.progress),
      "ahead",
    ),
    ...lines(
      rows.filter(([epoch]) => epoch <= now.progress),
      "",
    ),
  ];
  return lineChart(axes.value, "Loss against epochs", all, overlay);
}

/** The newest place asked for while an earlier seek is still on its way. @type {number | null} */
let wanted = null;
let seeking = false;

/** @param {number} epoch */
async function rewindTo(epoch) {
  wanted = clamp(epoch, 0, frame.peek()?.furthest ?? 0);
  if (seeking || !offered("back")) return;
  seeking = true;
  while (wanted !== null) {
    const place = { epoch: wanted };
    wanted = null;
    await seek(place);
  }
  seeking = false;
}

/** @param {HTMLElement} slider */
function rewindByPointer(slider) {
  /** @param {PointerEvent} event */
  const follow = (event) => rewindTo(axes.peek()?.x.valueAt(pointerIn(event, slider).x) ?? 0);
  // A finger may be starting to scroll the page, so it counts only once it taps or slides across.
  let [startX, isDragging] = [0, false];
  slider.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    slider.setPointerCapture(event.pointerId);
    [startX, isDragging] = [event.clientX, event.pointerType === "mouse"];
    if (isDragging) follow(event);
  });
  slider.addEventListener("pointermove", (event) => {
    if (!slider.hasPointerCapture(event.pointerId)) return;
    isDragging ||= Math.abs(event.clientX - startX) > SLIDE_PIXELS;
    if (isDragging) follow(event);
  });
  slider.addEventListener("pointerup", (event) => {
    if (slider.hasPointerCapture(event.pointerId) && !isDragging) follow(event);
  });
}

/** @param {HTMLElement} slider */
function rewindByKeyboard(slider) {
  slider.addEventListener("keydown", (event) => {
    const { progress = 0, furthest = 0 } = frame.peek() ?? {};
    const leap = Math.max(1, Math.round(furthest / 20));
    const epoch = { Home: 0, End: furthest, PageDown: progress - leap, PageUp: progress + leap }[
      event.key
    ];
    // On a stage, PageDown and PageUp are a clicker's.
    if (epoch === undefined || isStaged.peek()) return;
    event.preventDefault();
    rewindTo(epoch);
  });
  effect(() => {
    slider.ariaValueNow = String(frame.value?.epoch ?? 0);
    // Until there is something to rewind, the keyboard passes it by.
    slider.tabIndex = frame.value?.furthest ? 0 : -1;
    slider.ariaValueMax = String(Math.ceil(frame.value?.furthest ?? 0));
  });
}

export function startLoss() {
  show("loss-options", () =>
    isCalm.value
      ? options.log.value && "log scale"
      : checkbox("Log scale", Boolean(options.log.value), setOption("log")),
  );
  show("loss-readout", readout);
  show("loss-chart", chart);
  rewindByPointer(byId("loss-chart"));
  rewindByKeyboard(byId("loss-chart"));
}
