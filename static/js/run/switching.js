/**
 * Puts another run on screen. The one that was there is never replaced, only put aside.
 * Everything here must be called in a turn of `changes`.
 */
import { batch } from "../../vendor/signals.js";
import { newId } from "../common/person.js";
import { held, hold, isHeldElsewhere, save, settle } from "../keeping/keeper.js";
import { momentOf } from "../keeping/shelf.js";
import { isLarge, leadsTo, markSpot, spotOf } from "../keeping/spots.js";
import {
  activity,
  added,
  drawing,
  followed,
  hovered,
  options,
  pointed,
  setOptions,
  subject,
  unfolded,
} from "./options.js";
import { Disconnected, request } from "./socket.js";
import { setup } from "./state.js";
import { report, sharedView, view } from "./transport.js";

/** @import {Seen} from "./moment.js"; @import {Source} from "./types.js" */

/** @param {Seen} seen */
function adopt({ options: given, ...seen }) {
  if (given) {
    setOptions(given);
    const ofLesson = Object.entries(given).filter(
      ([name]) => given.lesson && name.startsWith("lesson"),
    );
    activity.value = Object.fromEntries(ofLesson);
  }
  followed.value = seen.example ?? null;
  options.axes.value = seen.axes?.join(",") ?? "";
  subject.value = seen.subject ?? null;
  drawing.value = seen.drawing ?? null;
  unfolded.value = seen.unfold ?? false;
  added.value = seen.added ?? 1;
  hovered.value = pointed.value = null;
}

/** Throws if the server refuses, which leaves the old run as it was. @param {Source} source @param {Seen} seen */
export async function open(source, seen) {
  const { example = null, axes = null } = seen;
  const parts = { example, axes, subject: seen.subject ?? null, drawing: seen.drawing ?? null };
  try {
    const shown = { ...view.peek(), ...parts, focus: null, visible: true };
    await request({ type: "open", ...source, view: shown });
    batch(() => adopt(seen));
  } finally {
    sharedView.value = setup.peek() ? "unknown" : "";
  }
}

export function putAside() {
  markSpot();
  save();
}

/**
 * @param {Source} source @param {Seen} seen
 * @param {{id?: string, from?: string, standing?: Parameters<typeof hold>[1]}} [as]
 */
export async function switchTo(source, seen, { id = newId(), from, standing = "untouched" } = {}) {
  if (id !== held.peek()?.id) putAside();
  await open(source, seen);
  const mustStore = standing === "untouched" && "spec" in source && isLarge(source.spec);
  hold({ id, from, source }, mustStore ? "unsaved" : standing);
  if (mustStore || standing === "unsaved") save();
}

/**
 * Takes the run on screen to a place, which does not count as the person's work. A replay can be
 * long, and Pause must be able to end it, so no turn should wait for this.
 * @param {{step?: number, epoch?: number, phase?: string, furthest?: number}} place
 */
export async function travel(place) {
  const run = held.peek();
  if (!run) return;
  const { step, epoch, phase, furthest = 0 } = place;
  const known = "snapshot" in run.source ? run.source.snapshot.furthest : 0;
  run.heading = step === undefined ? {} : { step, phase, furthest: Math.max(furthest, step) };
  try {
    // The curve ahead of a rewound step is known only once it has been trained again.
    if (furthest > Math.max(known, step ?? 0)) await request({ type: "seek", step: furthest });
    if (held.peek() === run) await request({ type: "seek", step, epoch, phase });
  } catch (error) {
    if (error instanceof Disconnected) return;
    report(/** @type {Error} */ (error));
  }
  run.heading = undefined;
  settle(run);
}

/** Opens a run of My runs as it was saved. A second tab on the same run works on a copy. @param {string} id */
export async function openStored(id) {
  if (id === held.peek()?.id) return;
  const { snapshot, view: seen } = await momentOf(id);
  const as = isHeldElsewhere(id) ? { from: id } : { id, standing: /** @type {const} */ ("stored") };
  await switchTo({ snapshot }, { options: {}, ...seen }, as);
  // This tab may have left it while it was playing, some steps after it was last saved.
  const spot = spotOf(id);
  if (spot && spot.furthest > snapshot.furthest && leadsTo(snapshot, spot)) void travel(spot);
}

/** Goes back to where this tab was in that run. @param {string} id */
export async function returnTo(id) {
  const spot = spotOf(id);
  if (!spot || id === held.peek()?.id) return openStored(id);
  const storedId = spot.isKept ? id : spot.from;
  const snapshot = storedId && (await momentOf(storedId).catch(() => null))?.snapshot;
  const { spec, edits } = spot;
  const fits = snapshot && leadsTo(snapshot, spot);
  if (!fits && !spec) return openStored(storedId ?? id);
  const source = fits ? { snapshot } : { spec: spec ?? {}, edits };
  // A duplicated tab has the same spots, and another tab may hold this run or have changed it. So
  // the id is taken up again only where that can overwrite nothing.
  const isOwn = spot.isKept && !isHeldElsewhere(id) && (fits || !snapshot);
  const standing = spot.isKept && !fits ? "unsaved" : isOwn ? "stored" : "untouched";
  await switchTo(source, spot.view, { ...(isOwn ? { id } : { from: storedId }), standing });
  void travel(spot);
}
