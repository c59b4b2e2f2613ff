/** Saves the run on screen to My runs as it changes, once it holds any work. */
import { effect, signal } from "../../vendor/signals.js";
import { clamp } from "../common/dom.js";
import { inBrowser, isEmbedded, student } from "../common/person.js";
import { ownView } from "../run/moment.js";
import { drawing } from "../run/options.js";
import { changes, classroom, link, request } from "../run/socket.js";
import { own, playing } from "../run/state.js";
import { isHeld, keep, retry, sizeOf } from "./shelf.js";

/**
 * @import {Spot} from "./spots.js"
 * @import {Source} from "../run/types.js"
 * @typedef {object} Held The run on screen.
 * @property {string} id
 * @property {Source} source the latest thing that it can be opened from again
 * @property {string} [from] the stored run that it is an unchanged copy of
 * @property {Partial<Spot>} [heading] where the page, and not the person, is taking it
 * @property {{furthest: number, drawing: unknown}} found what it held when it was opened
 * @property {string} savedAs
 */

const TICK = 250;
// The gap between a playing run's saves. A class's server has a whole room's to write.
const [SOONEST, LATEST] = [student ? 12_000 : 3000, 30_000];
// Between those, a link of 1 Mbit/s spends about a tenth of its time on saving a playing run.
const CHARACTERS_A_MILLISECOND = { playing: 12, paused: 400 };

export const held = signal(/** @type {Held | null} */ (null));
/** Whether that run belongs in My runs. One that has only been looked at does not. */
export const isKept = signal(false);

let lastSave = { at: 0, size: 0 };
let lastSeen = "";

/** Changes whenever there is something new to save. */
function signature() {
  const { step, phase, furthest_step } = own.frame ?? {};
  return JSON.stringify([step, phase, furthest_step, own.edits, ownView()]);
}

/** Whatever the run on screen holds now is taken as given, and not as the person's work. @param {Held} run */
export function settle(run) {
  run.found = { furthest: own.frame?.furthest_step ?? 0, drawing: drawing.peek() };
}

/**
 * Takes up the run that has just come on screen.
 * @param {Pick<Held, "id" | "source" | "from">} run
 * @param {"stored" | "unsaved" | "untouched"} standing
 */
export function hold(run, standing) {
  const found = { furthest: 0, drawing: null };
  const taken = { ...run, found, savedAs: standing === "stored" ? signature() : "" };
  settle(taken);
  isKept.value = false;
  held.value = taken;
  isKept.value = standing !== "untouched";
  return taken;
}

/** @param {Held} run */
function noticeWork({ heading, found }) {
  const furthest = own.frame?.furthest_step ?? 0;
  if (!heading && (furthest > found.furthest || drawing.peek() !== found.drawing))
    isKept.value = true;
}

/** What finds a run as the attempt at a challenge. @param {import("../models.js").Data} data */
export const tagOf = ({ builtin, seed }) => (builtin ? `${builtin} ${seed}` : "");

/** Asks for the snapshot at once, so it is of this run even if the next command opens another. */
export async function save() {
  const run = held.peek();
  if (run) noticeWork(run);
  const now = signature();
  if (!run || isEmbedded || !isKept.peek() || (now === run.savedAs && !own.frame?.playing)) return;
  const [view, spec] = [ownView(), own.setup?.spec];
  run.savedAs = now;
  lastSave.at = performance.now();
  const asked = request({ type: "snapshot", summary: true, spec: false, kept_as: run.id });
  const taken = asked.then(({ snapshot: rest, summary }) => {
    const moment = { snapshot: { ...rest, spec }, view };
    run.source = { snapshot: moment.snapshot };
    lastSave = { at: performance.now(), size: sizeOf(moment) };
    return { moment, summary, tag: tagOf(moment.snapshot.spec.data) };
  });
  // Only a lost connection fails this, and the run is saved when that is back.
  await Promise.all([taken, keep(run.id, taken)]).catch(() => {
    run.savedAs = "";
  });
}

function tick() {
  const run = held.peek();
  if (!run || run.heading || changes.isBusy() || link.peek() !== "open" || own.frame?.busy) return;
  noticeWork(run);
  const [before, now, room] = [lastSeen, signature(), classroom.peek()];
  lastSeen = now;
  const isMoving = own.frame?.playing && !room?.paused && !room?.following;
  const gap = isMoving
    ? clamp(lastSave.size / CHARACTERS_A_MILLISECOND.playing, SOONEST, LATEST)
    : lastSave.size / CHARACTERS_A_MILLISECOND.paused;
  const isDue = (isMoving || now === before) && performance.now() > lastSave.at + gap;
  // A hidden tab may be about to close.
  if (now !== run.savedAs && (isDue || !run.savedAs || document.hidden)) save();
}

/** Whether another tab is writing that run. @param {string} id */
export const isHeldElsewhere = (id) => isHeld(id) && !(held.peek()?.id === id && isKept.peek());

export function startKeeper() {
  setInterval(tick, TICK);
  document.addEventListener("visibilitychange", tick);
  // A run is saved as it stops, since the person may be about to leave, and as it starts, so that a
  // class's server knows which run to finish saving if the student is taken out of the class.
  effect(() => {
    void playing.value;
    queueMicrotask(() => changes.isBusy() || save());
  });
  effect(() => {
    if (link.value === "open") retry();
  });
  // Web Locks are missing on a classroom server that has no TLS, so a tab leaves a note instead.
  // After a crash the note stays, and the only harm is that the next tab works on a copy.
  const stop = effect(() => {
    const id = isKept.value && held.value?.id;
    if (!id) return undefined;
    inBrowser.write(`held ${id}`, true);
    return () => inBrowser.write(`held ${id}`, null);
  });
  addEventListener("pagehide", () => stop());
}
