/** A lesson beside the lab: its text, its question, and the scene that each step sets. */
import { html, keyed, nothing } from "../../vendor/lit.js";
import { batch, effect, signal } from "../../vendor/signals.js";
import { byId, messageOf, range, show } from "../common/dom.js";
import { get, post } from "../common/http.js";
import { advance, learnerSeed, progressOf } from "../common/progress.js";
import { typeset } from "../common/prose.js";
import { complain } from "../common/toast.js";
import { faultLine } from "../common/widgets.js";
import { setOptions } from "../run/address.js";
import { HIDEABLE } from "../run/controls.js";
import { activity, borrowed, options } from "../run/options.js";
import { fixedAddress, openAt, openers } from "../run/session.js";
import { edits, setup } from "../run/state.js";
import { seek } from "../run/transport.js";
import { answerForm } from "./question.js";

/**
 * @typedef {object} Page
 * @property {string} id
 * @property {string} title
 * @property {number} index
 * @property {number} steps
 * @property {string} heading
 * @property {string} html
 * @property {{spec: import("../run/types.js").Spec, place: object, view: object, options: Record<string, string>, show: string[]}} scene
 * @property {import("./question.js").Question | null} question
 * @typedef {import("./question.js").Marking & {reveal: object | null}} Marking
 */

/** These would show the number that the learner is asked for. */
const REVEALING = ["play", "step", "back", "check", "health", "export"];
/** A prediction may be tried out first, but a health notice would answer it unasked. */
const UNPROMPTED = ["health"];

export const page = signal(/** @type {Page | null} */ (null));
const marking = signal(/** @type {Marking | null} */ (null));
const fault = signal("");
/** Counts the answers that the server has marked. */
export const answered = signal(0);
const tries = signal(0);
/** The spec of the step's run as the server filled it in. */
let sceneSpec = "";
const isSettled = () => !page.value?.question || Boolean(marking.value?.answer);
const onwardButton = () =>
  /** @type {HTMLElement | null} */ (document.querySelector(".lesson > .actions .primary"));

/** @param {Page} step @param {boolean} settled */
function hiddenControls({ scene, question }, settled) {
  const withheld = settled ? [] : question?.kind === "choice" ? UNPROMPTED : REVEALING;
  return Object.keys(HIDEABLE)
    .filter((name) => !scene.show.includes(name) || withheld.includes(name))
    .join(",");
}

/** @param {string} id @param {number} index */
async function turnTo(id, index) {
  /** @type {Page} */
  const next = await get(`api/lessons/${encodeURIComponent(id)}/${index}?seed=${learnerSeed()}`);
  fixedAddress.value = `#lesson=${encodeURIComponent(id)}`;
  await openAt(next.scene.spec, next.scene.place, next.scene.view);
  sceneSpec = JSON.stringify(setup.peek()?.spec);
  batch(() => {
    setOptions({ ...next.scene.options, hide: hiddenControls(next, !next.question) });
    [page.value, marking.value, fault.value, tries.value] = [next, null, "", 0];
  });
  advance(id, { index, furthest: Math.max(index, progressOf(id).furthest) });
  byId("lesson").querySelector("h3")?.focus();
}

/** The explanation is about the step's own run, whatever the learner has tried since. @param {Page} step @param {object} place */
function reveal({ scene }, place) {
  const isScene = JSON.stringify(setup.peek()?.spec) === sceneSpec && !edits.peek().length;
  return isScene ? seek(place) : openAt(scene.spec, { ...scene.place, ...place }, scene.view);
}

/** @param {Page} step @param {string | null} answer null gives up */
async function submit(step, answer) {
  try {
    /** @type {Marking} */
    const marked = await post(`api/lessons/${encodeURIComponent(step.id)}/${step.index}`, {
      seed: learnerSeed(),
      answer,
    });
    if (page.value !== step) return;
    [marking.value, fault.value] = [marked, ""];
    tries.value++;
    if (marked.answer) options.hide.value = hiddenControls(step, true);
    answered.value++;
    if (marked.answer) onwardButton()?.focus();
    if (marked.reveal) await reveal(step, marked.reveal);
  } catch (error) {
    fault.value = messageOf(error);
  }
}

/** @param {Page} step */
function footer(step) {
  const { id, index, steps } = step;
  const go = (/** @type {number} */ to) => () => turnTo(id, to).catch(complain);
  const mayGoOn = isSettled() || index < progressOf(id).furthest;
  const onward =
    index + 1 < steps
      ? html`<button class="button primary" @click=${go(index + 1)}>Next</button>`
      : html`<a class="button primary" href="lessons" @click=${() => advance(id, { index: 0, furthest: steps, done: true })}>Finish</a>`;
  return html`<div class="actions">
    ${index ? html`<button class="link" @click=${go(index - 1)}>Previous</button>` : nothing}
    <span></span>
    ${!isSettled() && (tries.value || step.question?.kind === "code") ? html`<button class="link" @click=${() => submit(step, null)}>Show the answer</button>` : nothing}
    ${mayGoOn ? onward : nothing}
  </div>`;
}

function panel() {
  const step = page.value;
  if (!step || borrowed.value) return nothing;
  const { title, index, steps, heading, question } = step;
  const marked = marking.value;
  const content = html`<h3 tabindex="-1">${heading}</h3>
    <div class="prose" .innerHTML=${typeset(step.html)}></div>
    ${question ? answerForm(question, marked, fault.value, (answer) => submit(step, answer)) : nothing}
    <div role="status">${marked ? html`<div class="prose response ${marked.correct ? "right" : marked.answer ? "given" : "wrong"}" .innerHTML=${typeset(marked.html)}></div>` : nothing}</div>
    ${question?.kind === "code" ? nothing : faultLine(fault.value)}`;
  return html`<section class="card lesson" aria-label="Lesson">
    <header><h2>${title}</h2><span>${index + 1} of ${steps}</span></header>
    <div class="stages" aria-hidden="true">${range(steps).map((i) => html`<i class=${i <= index ? "on" : ""}></i>`)}</div>
    ${keyed(step, content)}${footer(step)}
  </section>`;
}

export function startLesson() {
  // A lesson may have been shortened since this browser last saw it.
  openers.lesson = (id, given) =>
    turnTo(id, Number(given.get("index") ?? progressOf(id).index)).catch(() => turnTo(id, 0));
  effect(() => {
    if (!fixedAddress.value) page.value = null;
  });
  effect(() => {
    const { id, title, index, steps } = page.value ?? {};
    const about = { lesson: id, lesson_title: title, lesson_index: index, lesson_steps: steps };
    activity.value = id
      ? Object.fromEntries(Object.entries(about).map(([k, v]) => [k, String(v)]))
      : {};
  });
  show("lesson", panel);
}
