/** A student's side of a class: their own work, help, the room's question and assignments. */
import { html, nothing } from "../../../vendor/lit.js";
import { effect, signal, untracked } from "../../../vendor/signals.js";
import { sentence } from "../../classroom/forms.js";
import { dialogById, messageOf } from "../../common/dom.js";
import { decimal } from "../../common/format.js";
import { asJson, call, get, post } from "../../common/http.js";
import { progressOf } from "../../common/progress.js";
import { complain, dismiss, say } from "../../common/toast.js";
import { item, menu } from "../../common/widgets.js";
import { HIDEABLE } from "../../run/controls.js";
import { FIELDS, inPageWords } from "../../run/fields.js";
import { withheld } from "../../run/options.js";
import {
  enter,
  fixedAddress,
  homeAddress,
  openers,
  openMoment,
  restart,
  takeSnapshot,
} from "../../run/session.js";
import { classroom, request } from "../../run/socket.js";
import { spec } from "../../run/state.js";
import { answered, page as lessonPage } from "../lesson.js";
import { codeForm, sendAnswer } from "../question.js";

/**
 * @import {Classroom} from "../../run/socket.js"
 * @typedef {{id: string, kind: string, title: string, lesson: string | null, data: {builtin: string, seed: number} | null, done: number, total: number}} Assignment
 * @typedef {{name: string, help: boolean, question: {id: string, answered: number | null} | null, assignments: Assignment[]}} Me
 * @typedef {import("../question.js").Marking} Marking
 */

const me = signal(/** @type {Me | null} */ (null));
const exercise = signal(
  /** @type {{id: string, code: any, marking: Marking | null, fault: string} | null} */ (null),
);
const arrivedWithNoAddress = !location.hash;

async function refresh() {
  // The socket says when the class or the server has gone.
  me.value = await get("api/class").catch(() => me.value);
}

/** Opens the teacher's set-up again, or failing that the default run. */
async function startAfresh() {
  const { moment } = await get("api/class/setup");
  fixedAddress.value = "";
  if (moment) await openMoment(moment, "Opened your teacher's set-up.");
  else await openers.spec("{}", new URLSearchParams());
}

/** Finish winds a lesson back to its start, while the server still has its last step. @param {string} lesson @param {string} index */
function wasFinished(lesson, index) {
  const progress = progressOf(lesson);
  return progress.done && !progress.index && Number(index) > 0;
}

async function openOwnWork() {
  const { moment } = await request({ type: "own" });
  const { lesson, lesson_index: index } = moment?.view?.options ?? {};
  fixedAddress.value = "";
  if (!moment || (lesson && wasFinished(lesson, index))) await startAfresh();
  else if (lesson) await openers.lesson(lesson, new URLSearchParams({ index }));
  else await enter(moment);
}

/** The controls of the settings that are locked. @param {string[]} locked */
const lockedControls = (locked) =>
  Object.keys(HIDEABLE).filter((name) => {
    const path = FIELDS[name]?.path ?? name;
    return locked.some((lock) => path === lock || path.startsWith(`${lock}.`));
  });

/** Told by the data, so that a challenge can still be handed in after a reload. @param {Assignment} assignment */
const isOpen = ({ data }) =>
  data && data.builtin === spec.value?.data.builtin && data.seed === spec.value.data.seed;

/** One that a lock refuses leaves the page and its address as they were. @param {string} lesson */
async function openLesson(lesson) {
  const before = fixedAddress.value;
  await openers.lesson(lesson, new URLSearchParams()).then(dismiss, (error) => {
    fixedAddress.value = before;
    complain(`This lesson cannot be opened. ${inPageWords(messageOf(error))}`);
  });
}

/** @param {Assignment} assignment */
async function begin({ id, kind, lesson }) {
  if (lesson) {
    await openLesson(lesson);
    return;
  }
  const given = await get(`api/class/assignments/${id}`);
  if (kind === "gradient") {
    exercise.value = { id, code: given.code, marking: null, fault: "" };
    dialogById("class-dialog").showModal();
    return;
  }
  if (fixedAddress.value) await openers.spec("{}", new URLSearchParams());
  fixedAddress.value = "";
  await restart(given.spec, "Opened the challenge.");
}

/** @param {Assignment} assignment */
async function handIn({ id }) {
  say({ text: "The server is training your network again, to mark it…" });
  const { correct, text } = await post(`api/class/assignments/${id}`, {
    snapshot: await takeSnapshot(),
  });
  say({ text: `${correct ? "Challenge met." : "Not yet."} ${text}`, error: !correct });
  await refresh();
}

/** @param {NonNullable<Classroom["question"]>} question */
function questionForm({ id, prompt, revealed, answer }) {
  const mine = me.value?.question?.id === id ? me.value.question.answered : null;
  const said = mine === null ? "" : `You said ${decimal(mine, 4)}.`;
  if (revealed)
    return html`<span role="status">${prompt} The answer is <b>${decimal(answer ?? 0, 4)}</b>. ${said}</span>`;
  const submit = (/** @type {string} */ text) =>
    post("api/class/answer", { question: id, answer: text })
      .then(dismiss)
      .then(refresh, (error) => complain(sentence(error)));
  return html`<form class="asked" @submit=${sendAnswer(submit)}>
    <b role="status">${prompt}</b><input name="answer" aria-label="Your prediction" required autocomplete="off" />
    <button class="button primary">Send</button><span>${said}</span>
  </form>`;
}

/** @param {Classroom} room */
export function studentBar({ paused, following, question, setup }) {
  const { name = "", help = false, assignments = [] } = me.value ?? {};
  const state = following
    ? "Following your teacher. Your own work is safe."
    : paused
      ? "Your teacher has paused the class."
      : "";
  const toggleHelp = () =>
    call("api/class", { ...asJson({ help: !help }), method: "PATCH" }).then(refresh, complain);
  const tasks = assignments.map((task) =>
    item(
      task.title,
      task.done >= task.total
        ? "Done"
        : task.total > 1
          ? `${task.done} of ${task.total} right`
          : "To do",
      () => begin(task).catch(complain),
    ),
  );
  const afresh = () => startAfresh().catch(complain);
  if (setup && tasks.length)
    tasks.push(item("Your teacher's set-up", "Start from it again", afresh));
  const left = assignments.filter(({ done, total }) => done < total).length;
  const current = assignments.find(isOpen);
  return html`<span>${name}</span>
    <span class="class-state ${paused ? "paused" : ""}" role="status">${state}</span>
    ${setup?.locked.length && !state ? html`<span class="aside">Your teacher has locked some settings.</span>` : nothing}
    ${question ? questionForm(question) : nothing}
    <span class="gap"></span>
    ${current && !following ? html`<span>${current.title}</span><button class="button primary" @click=${() => handIn(current).catch((error) => complain(inPageWords(messageOf(error))))}>Hand in</button>` : nothing}
    ${lessonPage.value && !following ? html`<button class="button" @click=${afresh}>Leave the lesson</button>` : nothing}
    ${tasks.length && !following ? menu("assignments", left ? `Assignments (${left})` : "Assignments", tasks, { name: "Assignments" }) : nothing}
    <button class="button" aria-pressed=${help} @click=${toggleHelp}>${help ? "Help is on its way" : "Ask for help"}</button>`;
}

export function studentDialog() {
  const now = exercise.value;
  if (!now) return nothing;
  /** @param {string} answer */
  const submit = async (answer) => {
    exercise.value = await post(`api/class/assignments/${now.id}`, { answer }).then(
      (marking) => ({ ...now, marking, fault: "" }),
      (error) => ({ ...now, fault: messageOf(error) }),
    );
    await refresh();
    // The verdict comes below the problem, which alone can fill a screen.
    dialogById("class-dialog").querySelector("form")?.scrollIntoView();
  };
  return codeForm(now.code, now.marking, now.fault, submit);
}

export function startStudent() {
  openers.class = openOwnWork;
  let taken = 0;
  let isFirstNews = true;
  effect(() => {
    const room = classroom.value?.role === "student" ? classroom.value : null;
    const still = room?.paused ? ["play", "step", "back", "reset", "weights"] : [];
    withheld.value = [
      ...still,
      ...(room?.setup?.hide ?? []),
      ...lockedControls(room?.setup?.locked ?? []),
    ];
    homeAddress.value = room ? new URL("#class", location.href).href : "";
    if (!room) return;
    void answered.value;
    const isSent = room.setup_waiting && room.setup?.number !== taken;
    const isOpeningOwn = isFirstNews && location.hash === "#class";
    if (isSent) taken = room.setup?.number ?? 0;
    untracked(() => {
      if ((isSent || (isFirstNews && arrivedWithNoAddress)) && !isOpeningOwn)
        openOwnWork().catch(complain);
      refresh();
    });
    isFirstNews = false;
  });
}
