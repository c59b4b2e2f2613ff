/** A student's side of a class: their own work, help, the room's question and assignments. */
import { html, nothing } from "../../../vendor/lit.js";
import { effect, signal, untracked } from "../../../vendor/signals.js";
import { byId, dialogById, messageOf } from "../../common/dom.js";
import { decimal } from "../../common/format.js";
import { asJson, call, get, post } from "../../common/http.js";
import { student } from "../../common/person.js";
import { progressOf } from "../../common/progress.js";
import { complain, dismiss, say, toast } from "../../common/toast.js";
import { item, menu } from "../../common/widgets.js";
import { held, tagOf } from "../../keeping/keeper.js";
import { assignedTags, cards, refresh as refreshRuns } from "../../keeping/shelf.js";
import { HIDEABLE } from "../../run/controls.js";
import { FIELDS } from "../../run/fields.js";
import { takeSnapshot } from "../../run/moment.js";
import { fallbacks, openHome } from "../../run/navigation.js";
import { inOwnNotation, ownNotation } from "../../run/notation.js";
import { withheld } from "../../run/options.js";
import { attempt, byChoice, enter, PAUSED } from "../../run/session.js";
import { classroom, request } from "../../run/socket.js";
import { spec } from "../../run/state.js";
import { openStored, switchTo } from "../../run/switching.js";
import { answered, enterLesson, page as lessonPage } from "../lesson.js";
import { codeForm, sendAnswer } from "../question.js";

/**
 * @import {Classroom} from "../../run/socket.js"
 * @typedef {{id: string, kind: string, title: string, lesson: string | null, data: {builtin: string, seed: number} | null, done: number, total: number}} Assignment
 * @typedef {{name: string, help: boolean, question: {id: string, answered: number | null} | null, assignments: Assignment[]}} Me
 * @typedef {import("../question.js").Marking} Marking
 */

const me = signal(/** @type {Me | null} */ (null));
const exercise = signal(
  /** @type {{id: string, code: any, wb: {code: any}, marking: Marking | null, fault: string} | null} */ (
    null
  ),
);
const SET_UP = "Opened your teacher's set-up. Your own run is in My runs.";

async function refresh() {
  // The socket says when the class or the server has gone.
  me.value = await get("api/class").catch(() => me.value);
  assignedTags.value =
    me.value?.assignments.flatMap(({ data }) => (data ? [tagOf(data)] : [])) ?? [];
}

/** Throws if the teacher has sent none. */
async function enterSetup() {
  const { moment } = await get("api/class/setup");
  if (!moment) throw new Error("Your teacher has not sent a set-up.");
  await enter(moment);
}

/** Asking for a new set-up is also how the server learns that it has been taken up. */
async function takeSetup() {
  const take = async () => enter((await request({ type: "own" })).moment);
  const isOffered = (await attempt(take, SET_UP)) && toast.peek()?.text === SET_UP;
  // The locks would most likely refuse an Undo.
  if (isOffered && classroom.peek()?.setup?.locked.length) say({ text: SET_UP });
}

/** Their newest run, unless it is in a lesson that they have finished or are just leaving. */
async function enterLatest() {
  await refreshRuns();
  const isOver = (/** @type {string} */ lesson) => held.peek() || progressOf(lesson).done;
  const latest = cards.peek().find(({ summary }) => !summary?.lesson || !isOver(summary.lesson.id));
  if (!latest) throw new Error("There are no runs yet.");
  await openStored(latest.id);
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

/** Each challenge keeps its own run. A new attempt starts only if there is none that can be opened. @param {import("../../run/types.js").ResolvedSpec} start */
async function enterChallenge(start) {
  await refreshRuns();
  const last = cards
    .peek()
    .find(({ tag, summary }) => tag === tagOf(start.data) && !summary?.lesson);
  const afresh = () => switchTo({ spec: start }, { options: {} });
  await (last ? openStored(last.id).catch(afresh) : afresh());
}

/** @param {Assignment} assignment */
async function begin({ id, kind, lesson }) {
  if (lesson) {
    await byChoice(() => enterLesson(lesson));
    return;
  }
  const given = await get(`api/class/assignments/${id}`);
  if (kind === "gradient") {
    exercise.value = { id, code: given.code, wb: given.wb, marking: null, fault: "" };
    dialogById("class-dialog").showModal();
  } else await byChoice(() => enterChallenge(given.spec), "Opened the challenge.");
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
    post("api/class/answer", { question: id, answer: text }).then(dismiss).then(refresh, complain);
  return html`<form class="asked" @submit=${sendAnswer(submit)}>
    <b role="status">${prompt}</b><input name="answer" aria-label="Your prediction" required autocomplete="off" />
    <button class="button primary">Send</button><span>${said}</span>
  </form>`;
}

/** @param {Classroom} room */
export function studentBar({ paused, following, question, setup }) {
  const { name = "", help = false, assignments = [] } = me.value ?? {};
  const state = following ? "Following your teacher. Your own work is safe." : paused ? PAUSED : "";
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
      () => begin(task),
    ),
  );
  if (setup && tasks.length)
    tasks.push(
      item("Your teacher's set-up", "Start from it again", () => byChoice(enterSetup, SET_UP)),
    );
  const left = assignments.filter(({ done, total }) => done < total).length;
  const current = assignments.find(isOpen);
  return html`<span>${name}</span>
    <span class="class-state ${paused ? "paused" : ""}" role="status">${state}</span>
    ${setup?.locked.length && !state ? html`<span class="aside">Your teacher has locked some settings.</span>` : nothing}
    ${question ? questionForm(question) : nothing}
    <span class="gap"></span>
    ${current && !following ? html`<span>${current.title}</span><button class="button primary" @click=${() => handIn(current).catch(complain)}>Hand in</button>` : nothing}
    ${lessonPage.value && !following ? html`<button class="button" @click=${() => byChoice(openHome)}>Leave the lesson</button>` : nothing}
    ${tasks.length && !following ? menu("assignments", left ? `Assignments (${left})` : "Assignments", tasks, { name: "Assignments" }) : nothing}
    <button class="button" aria-pressed=${help} @click=${toggleHelp}>${help ? "Help is on its way" : "Ask for help"}</button>`;
}

export function studentDialog() {
  const now = exercise.value;
  if (!now) return nothing;
  /** @param {string} answer */
  const submit = async (answer) => {
    exercise.value = await post(`api/class/assignments/${now.id}`, {
      answer,
      notation: ownNotation.value,
    }).then(
      (marking) => ({ ...now, marking, fault: "" }),
      (error) => ({ ...now, fault: messageOf(error) }),
    );
    await refresh();
    // The verdict comes below the problem, which alone can fill a screen.
    dialogById("class-dialog").querySelector("form")?.scrollIntoView();
  };
  return codeForm(inOwnNotation(now).code, now.marking, now.fault, submit);
}

/** @param {Classroom | null} room */
function applyRules(room) {
  const still = room?.paused ? ["play", "step", "back", "reset", "weights"] : [];
  withheld.value = [
    ...still,
    ...(room?.setup?.hide ?? []),
    ...lockedControls(room?.setup?.locked ?? []),
  ];
  // The settings stay in sight, so that the page does not jump about at each pause.
  for (const id of ["settings", "headings"]) byId(id).inert = Boolean(room?.paused);
  if (!room?.paused && !room?.following && toast.peek()?.text === PAUSED) dismiss();
}

export function startStudent() {
  if (student) fallbacks.push(enterLatest, enterSetup);
  let taken = 0;
  effect(() => {
    const room = classroom.value?.role === "student" ? classroom.value : null;
    applyRules(room);
    if (!room) return;
    void answered.value;
    const isSent = room.setup_waiting && room.setup?.number !== taken;
    if (isSent) taken = room.setup?.number ?? 0;
    untracked(() => {
      if (isSent) takeSetup();
      refresh();
    });
  });
}
