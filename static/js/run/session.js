/** What the person does to the run on screen: changing it, starting it over, or opening another. */
import { signal } from "../../vendor/signals.js";
import { addEntry } from "../common/address.js";
import { isEmbedded, newId } from "../common/person.js";
import { dismiss, say, toast } from "../common/toast.js";
import { held, hold, isKept, save } from "../keeping/keeper.js";
import { pins } from "../keeping/pins.js";
import { cardOf } from "../keeping/shelf.js";
import { outOfLesson, ownView } from "./moment.js";
import { drawing } from "./options.js";
import { changes, classroom, request } from "./socket.js";
import { frame, spec } from "./state.js";
import { openStored, putAside, returnTo, switchTo, travel } from "./switching.js";
import { report, seek, view } from "./transport.js";

/**
 * @import {Moment, Seen} from "./moment.js"
 * @import {Change, Spec} from "../models.js"
 */

export const PAUSED = "Your teacher has paused the class.";

export const isPaused = () => classroom.peek()?.role === "student" && classroom.peek()?.paused;

/** Counts refusals, so that a control can return to the value that still holds. */
export const refusals = signal(0);
/** The spec last asked for, until the server answers. Quick changes build on it. @type {Spec | null} */
let asked = null;

export const latestSpec = () => asked ?? spec.peek() ?? {};

/** @param {Error} error */
export function refuse(error) {
  report(error);
  refusals.value++;
}

/**
 * Calls `act` once earlier changes have finished, and says whether the server accepted it. If that
 * put a run aside, the browser's Back returns to it, and so does Undo, beside the message.
 * @param {() => Promise<unknown>} act @param {string} [message] @param {Spec} [next]
 */
export async function attempt(act, message, next) {
  asked = next ?? asked;
  try {
    await changes.inTurn(async () => {
      const [old, wasKept] = [held.peek()?.id, isKept.peek() || Boolean(frame.peek()?.furthest)];
      await act();
      if (toast.peek()?.error) dismiss();
      if (!old || old === held.peek()?.id || isEmbedded) return;
      addEntry(held.peek()?.id);
      const run = () => byChoice(() => returnTo(old));
      if (message && wasKept) say({ text: message, action: { label: "Undo", run } });
    });
    return true;
  } catch (error) {
    refuse(/** @type {Error} */ (error));
    return false;
  } finally {
    if (asked === next) asked = null;
  }
}

/** Like `attempt`, for something that a student may not do while the class is paused. @type {typeof attempt} */
export const byChoice = (act, message, next) =>
  attempt(isPaused() ? () => Promise.reject(new Error(PAUSED)) : act, message, next);

/** Whether the person has asked for the run on screen to stay as it is. */
function isTreasured() {
  const id = held.peek()?.id ?? "";
  return pins.peek().includes(id) || Boolean(cardOf(id)?.name);
}

/** What was typed, drawn or loaded into a spec. @param {Spec | null} given */
const ownNumbers = (given) =>
  JSON.stringify([
    given?.data?.x,
    given?.data?.y,
    given?.data?.upload,
    given?.network?.theta ?? null,
  ]);

/**
 * Starts from another spec. That is the same run only if nothing of it would be lost.
 * @param {Spec} next
 * @param {{message?: string, isReady?: boolean}} [how] one that is ready-made is nobody's work yet
 */
export function restart(next, { message = "Training has started over.", isReady = false } = {}) {
  const act = () => {
    const [old, now] = [spec.peek(), view.peek()];
    const sameData = JSON.stringify(next.data) === JSON.stringify(old?.data);
    const sameShape = String(next.network?.hidden) === String(old?.network.hidden);
    const seen = sameData ? { ...now, subject: sameShape ? now.subject : null } : {};
    const loses =
      frame.peek()?.furthest ||
      ownNumbers(next) !== ownNumbers(old) ||
      (drawing.peek() && !sameData);
    const id = loses || isReady || isTreasured() ? undefined : held.peek()?.id;
    return switchTo({ spec: next }, seen, { id, standing: isReady ? "untouched" : "unsaved" });
  };
  return byChoice(act, message, next);
}

export const reset = () =>
  frame.peek()?.furthest
    ? restart(latestSpec(), { isReady: true })
    : seek({ step: 0, phase: "input" });

/** Changes the run from this step on. @param {Change} change */
export function edit(change) {
  const [old, { weights: _, ...settings }] = [latestSpec(), change];
  const act = async () => {
    const [now, run] = [frame.peek(), held.peek()];
    // The change drops whatever came after this step, so then it is made to a copy.
    const branches = (now && now.furthest_step > now.step) || isTreasured();
    if (branches) putAside();
    await request({ type: "edit", change });
    if (run) hold({ id: branches ? newId() : run.id, source: run.source }, "unsaved");
    save();
  };
  const next = /** @type {Spec} */ ({ ...old, training: { ...old.training, ...settings } });
  return byChoice(act, "The run as it was is in My runs.", next);
}

/** Opens a link, a file or a set-up, whose settings were chosen elsewhere. @param {Moment} moment */
export function enter({ snapshot, view: seen }) {
  const options = { ...outOfLesson(ownView()).options, chosen: "" };
  return switchTo({ snapshot }, { options, ...seen }, { standing: "unsaved" });
}

/** @param {Moment} moment @param {string} message */
export const openMoment = (moment, message) => byChoice(() => enter(moment), message);

/** @param {string} id */
export const openRun = (id) => byChoice(() => openStored(id));

/** Opens a ready-made scene at that place in its run. @param {Spec} start @param {Parameters<typeof travel>[0]} place @param {Seen} seen */
export async function enterAt(start, place, seen) {
  await switchTo({ spec: start }, seen);
  await travel(place);
}
