/** The wall: a card for each student. */
import { html, keyed, nothing } from "../../vendor/lit.js";
import { percent, significant, whole } from "../common/format.js";
import { boundaryView, curveView } from "../common/glance.js";
import { complain } from "../common/toast.js";
import { icon } from "../common/widgets.js";
import { manage } from "./manage.js";
import { change, classId, nameOf, set } from "./wall.js";

/** @typedef {import("./wall.js").Student} Student @typedef {import("../common/glance.js").Summary} Summary */

const STEADY_MS = 1500;
/** @type {string[]} */
let order = [];
let steadyUntil = 0;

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
