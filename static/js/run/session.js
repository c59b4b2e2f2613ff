/** Opens runs, keeps the address up to date, and resumes after a lost connection. */
import { batch, computed, effect, signal } from "../../vendor/signals.js";
import { complain, dismiss, say, toast } from "../common/toast.js";
import { addressOf, readAddress } from "./address.js";
import { inPageWords } from "./fields.js";
import { followed, hovered, options } from "./options.js";
import { connect, Disconnected, request } from "./socket.js";
import { frame, playing, setup, spec } from "./state.js";
import { play, report, seek, sharedView, view } from "./transport.js";

/** @typedef {import("./types.js").Spec} Spec */

const SAVE_WHILE_PLAYING = 10_000;
const SAVE_WHEN_PAUSED = 1000;
// A link of 1 Mbit/s spends about a tenth of its time on snapshots.
const SAVE_CHARACTERS_A_MILLISECOND = 12;

/** Counts refusals, so that a control can return to the value that still holds. */
export const refusals = signal(0);
/** The spec last asked for, until the server answers. Quick changes build on it. @type {Spec | null} */
let asked = null;
/** @type {object | null} */
let saved = null;
let nextSave = 0;

export const latestSpec = () => asked ?? spec.peek() ?? {};

/** @param {Error} error */
export function refuse(error) {
  report(error);
  refusals.value++;
}

/** @returns {Promise<object>} */
export const takeSnapshot = async () => (await request({ type: "snapshot" })).snapshot;

export async function save() {
  saved = await takeSnapshot();
  nextSave = performance.now() + JSON.stringify(saved).length / SAVE_CHARACTERS_A_MILLISECOND;
}

/**
 * Throws if the server refuses, which leaves the old run as it was.
 * @param {{spec: Spec} | {snapshot: object}} source
 * @param {{example?: number | null, axes?: number[] | null}} kept what still applies of the view
 */
async function open(source, { example = null, axes = null }) {
  const wanted = { ...view.peek(), example, axes, focus: null };
  const mine = "spec" in source ? source.spec : null;
  asked = mine;
  sharedView.value = "";
  try {
    await request({ type: "open", ...source, view: wanted });
    saved = "snapshot" in source ? source.snapshot : null;
    batch(() => {
      followed.value = example;
      options.axes.value = axes?.join(",") ?? "";
      hovered.value = null;
    });
  } finally {
    if (asked === mine) {
      asked = null;
      sharedView.value = setup.peek() ? "unknown" : "";
    }
  }
}

/** Goes back to a moment that was set aside. @param {object} snapshot */
export const reopen = (snapshot) => open({ snapshot }, {}).catch(refuse);

/** Starts a new run. If the old one had been trained, the learner can have it back. @param {Spec} next */
export async function restart(next, message = "Training has started over.") {
  const sameData = JSON.stringify(next.data) === JSON.stringify(spec.peek()?.data);
  const old = frame.peek()?.furthest && !asked ? takeSnapshot().catch(() => null) : null;
  try {
    await open({ spec: next }, sameData ? view.peek() : {});
    const snapshot = await old;
    if (snapshot) say({ text: message, action: { label: "Undo", run: () => reopen(snapshot) } });
    else if (toast.peek()?.error) dismiss();
  } catch (error) {
    refuse(/** @type {Error} */ (error));
  }
}

export const reset = () => restart(latestSpec());

async function openAddress() {
  try {
    sharedView.value = "";
    await open({ spec: readAddress() }, { axes: view.peek().axes });
  } catch (error) {
    if (error instanceof Disconnected) return;
    if (!setup.peek()) await open({ spec: {} }, {}).catch(report);
    complain(`This link cannot be opened. ${inPageWords(/** @type {Error} */ (error).message)}`);
  }
}

/** A run is a value, so the last snapshot and a replay of the rest give the very same bits. */
async function resume() {
  const [last, start] = [frame.peek(), setup.peek()?.spec];
  if (!last || !start) return openAddress();
  const opened = open(saved ? { snapshot: saved } : { spec: start }, view.peek()).catch(report);
  const arrived = seek({ step: last.step, phase: last.phase });
  await Promise.all([opened, arrived, last.playing && play()]);
}

function keepSaving() {
  const stopped = computed(() => (playing.value ? -1 : (frame.value?.step ?? 0)));
  effect(() => {
    if (!stopped.value) return undefined;
    const pause = playing.value ? SAVE_WHILE_PLAYING : SAVE_WHEN_PAUSED;
    const timer = setInterval(() => {
      if (performance.now() < nextSave || document.hidden) return;
      if (!playing.peek()) clearInterval(timer);
      save().catch(report);
    }, pause);
    return () => clearInterval(timer);
  });
}

export function startSession() {
  connect(resume);
  keepSaving();
  addEventListener("hashchange", openAddress);
  effect(() => {
    const address = spec.value && addressOf(spec.value);
    if (address && sharedView.value && address !== location.href) {
      history.replaceState(null, "", address);
    }
  });
}
