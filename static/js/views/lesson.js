/** A lesson beside the lab: its text, its question, and the scene that each step sets. */
import { html, keyed, nothing } from "../../vendor/lit.js";
import { batch, effect, signal } from "../../vendor/signals.js";
import { byId, messageOf, range, show } from "../common/dom.js";
import { get, post } from "../common/http.js";
import { student } from "../common/person.js";
import { advance, learnerSeed, progressOf } from "../common/progress.js";
import { typeset } from "../common/prose.js";
import { complain } from "../common/toast.js";
import { faultLine, singleClicks } from "../common/widgets.js";
import { held, isKept } from "../keeping/keeper.js";
import { HIDEABLE } from "../run/controls.js";
import { inOwnNotation, ownNotation } from "../run/notation.js";
import { activity, borrowed, options } from "../run/options.js";
import { attempt, byChoice, enterAt } from "../run/session.js";
import { changes } from "../run/socket.js";
import { travel } from "../run/switching.js";
import { answerForm } from "./question.js";

/**
 * @typedef {object} Page
 * @property {string} id
 * @property {string} title
 * @property {number} index
 * @property {number} steps
 * @property {string} heading
 * @property {string} html
 * @property {string} notation
 * @property {object} [wb]
 * @property {{spec: import("../models.js").Spec, place: object, view: object, options: Record<string, string>, show: string[], panels: string[], reach: string | null}} scene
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
/** Whether a student has asked to be shown the answer, and has yet to confirm that. */
const isGivingUp = signal(false);
/** The id of the run that the step set up. */
let sceneRun = "";
/** @type {Map<string, Page>} */
const fetched = new Map();
const LONGEST_REMEMBERED = 200;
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

/** @param {string} id @param {number} index @returns {Promise<Page>} */
async function pageOf(id, index) {
  const path = `api/lessons/${encodeURIComponent(id)}/${index}?seed=${learnerSeed}`;
  const step = fetched.get(path) ?? (await get(path));
  fetched.set(path, step);
  return step;
}

/** What the rest of the page needs to know of a step. @param {Page} step */
const activityOf = ({ id, title, index, steps, notation, scene }) => ({
  lesson: id,
  lesson_title: title,
  lesson_index: `${index}`,
  lesson_steps: `${steps}`,
  lesson_notation: notation === "either" ? "" : notation,
  lesson_panels: `${scene.panels}`,
  lesson_reach: scene.reach ?? "",
});

/** Sets that step's scene, as it was left if its question has been settled. @param {string} id @param {number} index */
async function turnTo(id, index) {
  const step = await pageOf(id, index);
  const { scene, question } = step;
  const settled = progressOf(id).settled[index];
  const hide = hiddenControls(step, !question || Boolean(settled));
  const seen = {
    ...scene.view,
    options: { ...scene.options, ...activityOf(step), hide, notation: options.notation.peek() },
  };
  await enterAt(scene.spec, { ...scene.place, ...settled?.reveal }, seen);
  sceneRun = held.peek()?.id ?? "";
}

/** Goes on from where the learner was. A lesson may have been shortened since. @param {string} id */
export const enterLesson = (id, index = progressOf(id).index) =>
  pageOf(id, index).then(
    () => turnTo(id, index),
    () => turnTo(id, 0),
  );

/**
 * Release 0.1.0 kept an explanation only with Θ, whose numbers name other layers with W and b.
 * @param {Page} step @param {Marking} [settled]
 */
function recalled(step, settled) {
  if (!settled || !step.wb || settled.wb || !/[Θ⁽]|layer \d/.test(settled.html))
    return settled ?? null;
  return {
    ...settled,
    wb: { html: "<p>You have already been through this one, in the other notation.</p>" },
  };
}

/** Shows the step that the run on screen belongs to. @param {string} id @param {number} index */
async function showStep(id, index) {
  const step = await pageOf(id, index);
  const { lesson, lesson_index: wanted } = activity.peek();
  if (lesson !== id || Number(wanted) !== index || page.peek() === step) return;
  const { furthest, settled } = progressOf(id);
  batch(() => {
    [page.value, marking.value, fault.value] = [step, recalled(step, settled[index]), ""];
    [tries.value, isGivingUp.value] = [0, false];
    options.hide.value = hiddenControls(step, isSettled());
    // The lesson's file may have changed since this run was left in it.
    activity.value = activityOf(step);
  });
  advance(id, { index, furthest: Math.max(index, furthest) });
  byId("lesson").querySelector("h3")?.focus();
}

/** The explanation is about the step's own run, whatever the learner has tried since. @param {Page} step @param {object} place */
function reveal({ scene }, place) {
  if (held.peek()?.id === sceneRun && !isKept.peek()) return travel(place);
  return attempt(() => enterAt(scene.spec, { ...scene.place, ...place }, scene.view));
}

/** @param {Page} step @param {Marking} marked @param {string | null} given */
function remember({ id, index }, { correct, html: text, wb, answer, reveal: place }, given) {
  if (!answer) return;
  const typed = given?.slice(0, LONGEST_REMEMBERED) ?? "";
  const settled = { correct, html: text, wb, answer, reveal: place, given: typed };
  advance(id, { settled: { ...progressOf(id).settled, [index]: settled } });
}

/** @param {Page} step @param {string | null} answer null gives up */
async function submit(step, answer) {
  try {
    /** @type {Marking} */
    const marked = await post(`api/lessons/${encodeURIComponent(step.id)}/${step.index}`, {
      seed: learnerSeed,
      answer,
      notation: ownNotation.value,
    });
    remember(step, marked, answer);
    if (page.value !== step) return;
    [marking.value, fault.value, isGivingUp.value] = [marked, "", false];
    tries.value++;
    if (marked.answer) options.hide.value = hiddenControls(step, true);
    answered.value++;
    if (marked.answer) onwardButton()?.focus();
    byId("lesson").querySelector(".response")?.scrollIntoView({ block: "nearest" });
    if (marked.reveal) await reveal(step, marked.reveal);
  } catch (error) {
    fault.value = messageOf(error);
    byId("lesson").querySelector(".fault")?.scrollIntoView({ block: "nearest" });
  }
}

/** A student is warned first, since it costs the mark. @param {Page} step */
function givingUp(step) {
  if (isSettled() || !(tries.value || step.question?.kind === "code")) return nothing;
  const ask = (/** @type {boolean} */ on) => () => {
    isGivingUp.value = on;
  };
  const giveUp = () => submit(step, null);
  if (!isGivingUp.value)
    return html`<button class="link" @click=${student ? ask(true) : giveUp}>Show the answer</button>`;
  return html`<p role="alert">If you are shown the answer, you get no mark for this question.</p>
    <button class="button" @click=${ask(false)}>Keep trying</button>
    <button class="link" @click=${giveUp}>Show it anyway</button>`;
}

/** @param {Page} step */
function footer(step) {
  const { id, index, steps } = step;
  const go = (/** @type {number} */ to) => () => byChoice(() => turnTo(id, to));
  const mayGoOn = isSettled() || index < progressOf(id).furthest;
  const finish = () => advance(id, { index: 0, furthest: steps, done: true, settled: {} });
  const onward =
    index + 1 < steps
      ? html`<button class="button primary" @click=${go(index + 1)}>Next</button>`
      : html`<a class="button primary" href="lessons" @click=${finish}>Finish</a>`;
  return html`<div class="actions" @click=${isGivingUp.value ? singleClicks : null}>
    ${index ? html`<button class="link" @click=${go(index - 1)}>Previous</button>` : nothing}
    <span></span>
    ${givingUp(step)}
    ${mayGoOn ? onward : nothing}
  </div>`;
}

function panel() {
  const step = page.value;
  // While the class follows its teacher this is only out of sight, so a half-typed answer stays.
  if (!step) return nothing;
  const { title, index, steps, heading, question, html: text } = inOwnNotation(step);
  const marked = marking.value && inOwnNotation(marking.value);
  const content = html`<h3 tabindex="-1">${heading}</h3>
    <div class="prose" .innerHTML=${typeset(text, ownNotation.value)}></div>
    ${question ? answerForm(question, marked, fault.value, (answer) => submit(step, answer)) : nothing}
    <div role="status">${marked ? html`<div class="prose response ${marked.correct ? "right" : marked.answer ? "given" : "wrong"}" .innerHTML=${typeset(marked.html, ownNotation.value)}></div>` : nothing}</div>
    ${question?.kind === "code" ? nothing : faultLine(fault.value)}`;
  return html`<section class="card lesson" aria-label="Lesson">
    <header><h2>${title}</h2><span>${index + 1} of ${steps}</span></header>
    <div class="stages" aria-hidden="true">${range(steps).map((i) => html`<i class=${i <= index ? "on" : ""}></i>`)}</div>
    ${keyed(step, content)}${footer(step)}
  </section>`;
}

effect(() => {
  const { lesson, lesson_index: index } = activity.value;
  if (!lesson) page.value = null;
  else if (!changes.isBusy()) showStep(lesson, Number(index)).catch(complain);
});
effect(() => {
  if (borrowed.value) byId("lesson").querySelector("dialog")?.close();
});
show("lesson", panel);
