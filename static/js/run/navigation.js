/** Decides which run an address opens and which address a run has, and resumes a lost connection. */
import { effect } from "../../vendor/signals.js";
import { fragment, onAnotherEntry, rewriteEntry, runOfEntry } from "../common/address.js";
import { messageOf } from "../common/dom.js";
import { capitalised } from "../common/format.js";
import { get } from "../common/http.js";
import { isEmbedded } from "../common/person.js";
import { complain, dismiss } from "../common/toast.js";
import { held, save, startKeeper } from "../keeping/keeper.js";
import { refresh } from "../keeping/shelf.js";
import { lastSpot, leadsTo, markSpot, presentSpot } from "../keeping/spots.js";
import { activity, borrowed } from "./options.js";
import { enter, enterAt, isPaused, PAUSED } from "./session.js";
import { addressOf, readAddress } from "./set-up-link.js";
import { changes, classroom, connect, Disconnected, socketQuery } from "./socket.js";
import { own, spec } from "./state.js";
import { open, openStored, returnTo, switchTo, travel } from "./switching.js";
import { play, report, view } from "./transport.js";

const LONGEST_GOODBYE = 1500;

/**
 * Addresses that begin with one of these names are not a list of settings.
 * Each opener is called from the queue of `changes`, so it must not wait for that queue.
 * @type {Record<string, (value: string, given: URLSearchParams) => Promise<unknown>>}
 */
export const openers = {
  async link(id, given) {
    const { snapshot, view: seen } = await get(`api/links/${encodeURIComponent(id)}`);
    const panels = given.get("panels");
    return enter({
      snapshot,
      view: panels ? { ...seen, options: { ...seen.options, panels } } : seen,
    });
  },
  run: async (id) => enter({ snapshot: await get(`api/runs/${encodeURIComponent(id)}/snapshot`) }),
  spec: (json, given) =>
    enterAt(
      JSON.parse(json),
      { phase: given.get("phase") ?? "input" },
      { options: Object.fromEntries(given) },
    ),
  kept: (id) =>
    openStored(id).catch(() => {
      throw new Error(
        "Its network is too large for an address, so it opens only from the My runs that it was kept in. Ask for a short link or a file.",
      );
    }),
  class: openHome,
  teach: openHome,
};

/** What to open if this tab has had no run yet, before the default one. @type {(() => Promise<unknown>)[]} */
export const fallbacks = [];

/** Opens this tab's last run, or else the first fallback that the server does not refuse. */
export async function openHome() {
  const last = lastSpot()?.id;
  for (const opener of last ? [() => returnTo(last), ...fallbacks] : fallbacks) {
    if (
      await opener().then(
        () => true,
        () => false,
      )
    )
      return;
  }
  await switchTo({ spec: {} }, { options: {} });
}

/** @param {URLSearchParams} given */
function openGiven(given) {
  const [kind = "", value = ""] = [...given][0] ?? [];
  if (!kind) return openHome();
  if (Object.hasOwn(openers, kind)) return openers[kind](value, given);
  const { spec: start, seen } = readAddress(given);
  return switchTo({ spec: start }, seen);
}

/** Opens the run that this entry of the history had, or else the one that its address describes. */
function openEntry() {
  const [id, given] = [runOfEntry(), fragment()];
  return changes.inTurn(async () => {
    if (held.peek() && isPaused()) return complain(PAUSED);
    try {
      await (id ? returnTo(id).catch(() => openGiven(given)) : openGiven(given));
    } catch (error) {
      if (error instanceof Disconnected) return;
      if (!held.peek()) await openHome().catch(report);
      const cause =
        error instanceof SyntaxError ? "part of its address is missing" : messageOf(error);
      complain(`This link cannot be opened. ${capitalised(cause)}`);
    }
  });
}

function address() {
  const { lesson } = activity.value;
  if (lesson) return `#lesson=${encodeURIComponent(lesson)}`;
  if (socketQuery.has("student")) return "#class";
  return (spec.value && addressOf(spec.value)) || `#kept=${held.value?.id}`;
}

function writeAddress() {
  const run = held.value?.id;
  if (run && !borrowed.value) rewriteEntry(run, address());
}

/** Resolves once the class lets this page train. */
const classIsFree = () =>
  new Promise((resolve) => {
    const stop = effect(() => {
      const room = classroom.value;
      if (room?.role === "student" && (room.paused || room.following)) return;
      queueMicrotask(() => resolve(stop()));
    });
  });

/** A run is a value, so the last snapshot and a replay of the rest give the very same bits. */
async function resume() {
  const [run, spot, wasPlaying] = [held.peek(), presentSpot(), own.frame?.playing];
  if (!run || !spot) return;
  if (!("snapshot" in run.source && leadsTo(run.source.snapshot, spot)))
    run.source = { spec: own.setup?.spec ?? {}, edits: spot.edits };
  let arrived;
  await changes.inTurn(() => {
    // The two go together, so that the older moment is never drawn.
    const opened = open(run.source, view.peek());
    arrived = travel(spot);
    return opened;
  });
  await Promise.all([arrived, classIsFree()]);
  if (wasPlaying && held.peek() === run) await play();
}

/** A page that is closing cannot save, so a link to another page waits for that first. @param {MouseEvent} event */
function saveBeforeLeaving(event) {
  const link = /** @type {Element} */ (event.target).closest?.("a[href]:not([target], [download])");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey)
    return;
  event.preventDefault();
  const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_GOODBYE));
  Promise.race([changes.inTurn(save), patience]).then(() => location.assign(link.href));
}

export function startNavigation() {
  const reconnect = () => (held.peek() ? resume().catch(report) : openEntry());
  if (socketQuery.has("watch")) return connect(() => {});
  if (isEmbedded) return connect(reconnect);
  refresh();
  startKeeper();
  onAnotherEntry(() => {
    // A message on show is about the run, or the link, that is being left.
    dismiss();
    return openEntry();
  });
  addEventListener("click", saveBeforeLeaving);
  addEventListener("pagehide", markSpot);
  document.addEventListener("visibilitychange", markSpot);
  effect(() => {
    if (!changes.isBusy()) writeAddress();
  });
  return connect(reconnect);
}
