/** The wall: a card for each student. */
import { html, keyed, nothing, ref } from "../../vendor/lit.js";
import { scale, spanOf } from "../common/chart.js";
import { CLASS_COLOURS, palette, picture, shade } from "../common/colours.js";
import { percent, significant, whole } from "../common/format.js";
import { complain } from "../common/toast.js";
import { icon } from "../common/widgets.js";
import { manage } from "./manage.js";
import { change, classId, nameOf, set } from "./wall.js";

/** @typedef {import("./wall.js").Student} Student @typedef {import("./wall.js").Summary} Summary */

const STEADY_MS = 1500;
/** What each canvas shows. @type {WeakMap<Element, {data: string, colours: unknown}>} */
const painted = new WeakMap();
/** @type {string[]} */
let order = [];
let steadyUntil = 0;

/** @param {import("./wall.js").Picture} boundary */
function boundaryView({ rows, columns, classes, data }) {
  const colours = palette.value;
  /** @param {Element | undefined} canvas */
  const paint = (canvas) => {
    if (!(canvas instanceof HTMLCanvasElement)) return;
    const last = painted.get(canvas);
    if (last?.data === data && last.colours === colours) return;
    painted.set(canvas, { data, colours });
    const bytes = atob(data);
    /** @param {number} index */
    const pixelAt = (index) => {
      const cell = (bytes.charCodeAt(index) << 24) >> 24;
      return classes
        ? shade(colours.classRamps[cell % CLASS_COLOURS], 1)
        : shade(colours.washRamp, cell / 127);
    };
    picture(columns, rows, pixelAt, canvas);
  };
  return html`<canvas role="img" aria-label="Decision boundary" ${ref(paint)}></canvas>`;
}

/** @param {number[][]} curve */
function curveView(curve) {
  const x = scale({ low: curve[0]?.[0], high: curve.at(-1)?.[0] ?? 1 }, 0, 100);
  const y = scale(spanOf(curve.map(([, loss]) => loss)), 30, 0);
  const points = curve.map(([epoch, loss]) => `${x.at(epoch).toFixed(1)},${y.at(loss).toFixed(1)}`);
  return html`<svg viewBox="0 0 100 30" preserveAspectRatio="none" role="img" aria-label="Training loss by epoch">
    <polyline points=${points.join(" ")} />
  </svg>`;
}

/** @param {unknown} label @param {number | null} value @param {(value: number) => string} format */
const figure = (label, value, format) =>
  value === null ? nothing : html`<dt>${label}</dt><dd>${format(value)}</dd>`;

/** @param {Summary} summary */
function workView(summary) {
  const { epoch, playing, train_loss, test_loss, train_accuracy, test_accuracy, lesson } = summary;
  return html`<div class="glance">
      ${summary.picture ? boundaryView(summary.picture) : nothing}
      <div>${curveView(summary.curve)}<dl>
        ${figure(playing ? html`Epoch${icon("play")}` : "Epoch", epoch, whole)}
        ${figure("Loss", train_loss, significant)}
        ${figure("Train", train_accuracy, percent)}
        ${test_accuracy === null ? figure("Test loss", test_loss, significant) : figure("Test", test_accuracy, percent)}
      </dl></div>
    </div>
    <p class="aside">${summary.settings}</p>
    ${lesson ? html`<p class="aside"><b>${lesson.title}</b>, step ${lesson.index + 1} of ${lesson.steps}</p>` : nothing}
    ${summary.notices.map((title) => html`<p class="warning">${title}</p>`)}`;
}

/** @param {Student} student @param {boolean} projected */
function cardView(student, projected) {
  const { id, help, stuck, online, summary } = student;
  const flags = /** @type {string[][]} */ (
    [
      help && ["help", "Needs help"],
      summary?.diverged && ["diverged", "Diverged"],
      stuck && ["stuck", "Stuck"],
      !online && ["offline", "Offline"],
    ].filter(Boolean)
  );
  const helped = () => change("PATCH", `/students/${id}`, { help: false }).catch(complain);
  return html`<article class="card pupil is-${flags[0]?.[0] ?? "working"}" aria-labelledby="name-${id}">
    <div class="who">
      <h3 id="name-${id}">${nameOf(student)}</h3>
      ${flags.map(([style, text]) => html`<span class="flag is-${style}">${text}</span>`)}
      ${help ? html`<button class="link" @click=${helped}>Dismiss</button>` : nothing}
    </div>
    ${summary ? workView(summary) : html`<p class="aside waiting">Nothing to show yet</p>`}
    <div class="tools">
      <a class="link" href="./#watch=${classId}.${id}" target="_blank">Watch</a>
      <button class="link ${projected ? "on" : ""}" @click=${() => set({ projected: projected ? null : id })}>
        ${projected ? "Take off the projector" : "Put on the projector"}
      </button>
      <button class="link" @click=${() => manage(student)}>More…</button>
    </div>
  </article>`;
}

/** The server's order, except that cards stay put under a moving pointer or the keyboard. @param {Student[]} students */
function arranged(students) {
  const steady = performance.now() < steadyUntil || document.querySelector(".pupil :focus-visible");
  order = [...new Set([...(steady ? order : []), ...students.map(({ id }) => id)])];
  return students.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
}

function holdSteady() {
  steadyUntil = performance.now() + STEADY_MS;
}

/** @param {import("./wall.js").Wall} room */
export function cardsView({ students, control }) {
  if (!students.length) {
    return html`<p class="vacant">Nobody has joined yet. Open the projector to show the room the code.</p>`;
  }
  return html`<div class="pupils" @pointermove=${holdSteady}>
    ${arranged(students).map((student) => keyed(student.id, cardView(student, student.id === control.projected)))}
  </div>`;
}
