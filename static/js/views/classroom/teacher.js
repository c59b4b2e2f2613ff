/** The teacher's controls in the lab: pause, follow me, send this set-up, and ask the room. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed, effect, signal } from "../../../vendor/signals.js";
import { spreadView } from "../../classroom/spread.js";
import { dialogById, messageOf } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { asJson, call, get } from "../../common/http.js";
import { inTab, newId } from "../../common/person.js";
import { complain, say } from "../../common/toast.js";
import { dialogActions, faultLine, menu, segmented } from "../../common/widgets.js";
import { HIDEABLE } from "../../run/controls.js";
import { FIELDS } from "../../run/fields.js";
import { takeSnapshot, thisMoment } from "../../run/moment.js";
import { neuronName } from "../../run/notation.js";
import { drawing, inspect, leaderMark, options, subject } from "../../run/options.js";
import { classroom } from "../../run/socket.js";
import { frame, latest, parsePhase, setup } from "../../run/state.js";
import { pause } from "../../run/transport.js";
import { subjectName } from "../inspector/quantities.js";

/** @import {Classroom} from "../../run/socket.js" */

const POLL_MILLISECONDS = 700;
/** @type {Record<string, string>} */
const ASKED = {
  z: "the sum z",
  a: "the activation",
  delta: "the delta",
  loss: "the loss",
  J: "the value",
  share: "this example's share of the gradient",
  accumulated: "Δ",
  gradient: "the gradient",
  next: "the new value",
};

const GROUPS = { data: "Data", network: "Network", training: "Training", page: "Buttons and tabs" };

const dialog = dialogById("class-dialog");
/** What students get of each control. */
const treatment = signal(/** @type {Record<string, string>} */ ({}));
const fault = signal("");
const spread = signal(/** @type {Parameters<typeof spreadView>[0] | null} */ (null));

/** What the server is told to lock. The set stands for all of the data. @param {string} name */
const lockOf = (name) => (name === "data" ? name : (FIELDS[name]?.path ?? name));

/** @param {string} name */
function groupOf(name) {
  if (name === "weights" || name === "seed") return "network";
  return FIELDS[name]?.path.split(".")[0] ?? "page";
}

/** Starts from what is in force, so that the next sending neither drops a lock nor revives one. */
function recallTreatment() {
  const { hide = [], locked = [] } = classroom.value?.setup ?? {};
  const how = (/** @type {string} */ name) =>
    locked.includes(lockOf(name)) ? "lock" : hide.includes(name) ? "hide" : "keep";
  treatment.value = Object.fromEntries(Object.keys(HIDEABLE).map((name) => [name, how(name)]));
}

/** @param {string} method @param {string} path @param {object} [body] */
const tell = (method, path, body) =>
  call(`api/classes/${classroom.peek()?.id}${path}`, { ...(body && asJson(body)), method });

/** Screens show the tab in which this was asked for, however many labs the teacher has open. @param {object} [how] */
async function lead(how = { following: true }) {
  leaderMark.value = newId();
  inTab.write("leader", leaderMark.value);
  await tell("PATCH", "", { ...how, leader: leaderMark.value });
}

/** @param {boolean} stop_following */
async function sendSetup(stop_following) {
  const treated = (/** @type {string} */ how) =>
    Object.keys(treatment.value).filter((name) => treatment.value[name] === how);
  await tell("PUT", "/setup", {
    ...(await thisMoment("")),
    hide: treated("hide"),
    locked: treated("lock").map(lockOf),
    stop_following,
  });
  say({ text: "Everyone has a copy of this run." });
}

function offerSetup() {
  recallTreatment();
  fault.value = "";
  dialog.showModal();
}

function giveCopy() {
  recallTreatment();
  sendSetup(true).catch(complain);
}

/** The first number that the Working tab has yet to show. */
async function awaitedRow() {
  // Any command's answer comes after the inspector has caught up with what was chosen before it.
  await pause();
  return latest.inspected.value?.inspected?.rows?.find(({ value }) => value === undefined);
}

/** Asks for a number of the next phase: that of what is being inspected, if it has one. */
async function askTheRoom() {
  options.tab.value = "working";
  let row = await awaitedRow();
  const [now, run] = [frame.value, setup.value];
  if (!now || !run) return;
  const coming = run.phases[run.phases.indexOf(now.phase) + 1];
  if (now.phase === "all" || !coming)
    throw new Error("Step to a phase first: the room predicts what comes next.");
  if (!subject.value || row?.phase !== coming) {
    const next = parsePhase(coming);
    const kind = next.layer ? "neuron" : next.kind === "cost" ? "cost" : "weight";
    const layer = next.layer || run.sizes.length;
    inspect({ kind, layer, unit: 0, column: Number(kind === "weight") });
    row = await awaitedRow();
  }
  const about = subject.value;
  if (!row || !about) throw new Error("Pick a number that has not been shown yet.");
  const whose =
    row.name.q === "loss" && (about.kind === "cost" || run.sizes.at(-1) === 1)
      ? "this example"
      : about.kind === "neuron"
        ? neuronName(about)
        : subjectName(about);
  const prompt = `What is ${ASKED[row.name.q] ?? row.name.q} of ${whose}?`;
  const shown = {
    snapshot: await takeSnapshot(),
    example: now.example.row,
    drawing: drawing.value,
  };
  await lead();
  await tell("PUT", "/question", { ...shown, subject: about, prompt });
}

/** @param {NonNullable<Classroom["question"]>} question */
function asking({ prompt, revealed }) {
  const answers = spread.value;
  return html`<b>${prompt}</b>
    ${answers ? menu("spread", counted(answers.answers.length, "answer"), html`<div class="share">${spreadView(answers)}</div>`) : nothing}
    ${revealed ? nothing : html`<button class="button primary" @click=${() => tell("POST", "/question/reveal").catch(complain)}>Reveal</button>`}
    <button class="button" @click=${() => tell("DELETE", "/question").catch(complain)}>End the question</button>`;
}

/** @param {Classroom} room */
export function teacherBar({ id, paused, following, leader, projected, question, setup: sent }) {
  const set = (/** @type {object} */ changes) => () => tell("PATCH", "", changes).catch(complain);
  const restricts = sent && sent.hide.length + sent.locked.length > 0;
  const isElsewhere = leader && leader !== leaderMark.value;
  const follow = html`<button class="button" @click=${() => lead().catch(complain)}>Follow me</button>`;
  const elsewhere = html`<span class="class-state">Every screen shows another of your labs.</span>${follow}`;
  const usual = html`<button class="button" aria-pressed=${paused} @click=${set({ paused: !paused })}>${paused ? "Resume everyone" : "Pause everyone"}</button>
    ${
      following
        ? html`${isElsewhere ? elsewhere : html`<span class="class-state">Every screen shows this run.</span>`}
          <button class="button" @click=${set({ following: false })}>Give back their work</button>
          ${isElsewhere ? nothing : html`<button class="button" @click=${giveCopy}>Give them a copy</button>`}`
        : html`${follow}
          <button class="button" @click=${offerSetup}>Send this set-up…</button>`
    }
    ${restricts ? html`<button class="button" @click=${() => tell("DELETE", "/setup").catch(complain)}>Lift the locks</button>` : nothing}
    <button class="button" data-tip="They predict a number of the next phase, for what you are inspecting if it has one" @click=${() => askTheRoom().catch(complain)}>Ask the room</button>`;
  const isProjected = Boolean(projected && !isElsewhere);
  const project = isProjected
    ? set({ projected: null })
    : () => lead({ projected: id }).catch(complain);
  return html`${question ? asking(question) : usual}<span class="gap"></span>
    <button class="button" aria-pressed=${isProjected} data-tip="The class's projector page shows this lab's chosen panels, or its slide" @click=${project}>On the projector</button>
    <a class="link" href="teach#class=${id}" target="wall">The wall</a>`;
}

/** @param {[string, string]} control */
function treatmentRow([name, label]) {
  /** @type {Record<string, string>} */
  const choices = { keep: "Keep", hide: "Hide", ...(groupOf(name) !== "page" && { lock: "Lock" }) };
  const choose = (/** @type {string} */ how) => {
    treatment.value = { ...treatment.value, [name]: how };
  };
  const now = treatment.value[name] ?? "keep";
  return html`<div class="row is-${now}"><span aria-hidden="true">${label}</span>${segmented(label, choices, now, choose)}</div>`;
}

export function teacherDialog() {
  const groups = Object.entries(GROUPS).map(([group, title]) => {
    const controls = Object.entries(HIDEABLE).filter(([name]) => groupOf(name) === group);
    return html`<div><h3>${title}</h3>${controls.map(treatmentRow)}</div>`;
  });
  const send = async () => {
    fault.value = await sendSetup(false).then(() => "", messageOf);
    if (!fault.value) dialog.close();
  };
  return html`<div class="stack">
    <h2>Send this set-up to everyone</h2>
    <p class="aside">It opens on each student's screen, data included, and their own run stays in My runs. A hidden control is only out of sight; the server refuses any change to a locked one, even in a lesson or a challenge.</p>
    <div class="treatments">${groups}</div>
    ${faultLine(fault.value)}
    ${dialogActions(nothing, html`<button class="button primary" @click=${send}>Send to everyone</button>`)}
  </div>`;
}

export function startTeacher() {
  const asked = computed(() =>
    classroom.value?.role === "teacher" ? classroom.value.question?.id : undefined,
  );
  effect(() => {
    spread.value = null;
    if (!asked.value) return undefined;
    const timer = setInterval(async () => {
      const wall = document.hidden
        ? null
        : await get(`api/classes/${classroom.peek()?.id}`).catch(() => null);
      if (wall?.question?.id === asked.peek()) spread.value = wall.question;
    }, POLL_MILLISECONDS);
    return () => clearInterval(timer);
  });
}
