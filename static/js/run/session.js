/** Opens runs, keeps the address up to date, and resumes after a lost connection. */
import { batch, computed, effect, signal } from "../../vendor/signals.js";
import { get } from "../common/http.js";
import { complain, dismiss, say, toast } from "../common/toast.js";
import { addressOf, readAddress, setOptions } from "./address.js";
import { inPageWords } from "./fields.js";
import {
  added,
  borrowed,
  drawing,
  followed,
  hovered,
  options,
  pointed,
  subject,
  unfolded,
} from "./options.js";
import { connect, Disconnected, link, request, socketQuery } from "./socket.js";
import { frame, own, playing, setup, spec } from "./state.js";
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
let opening = 0;
/** @type {object | null} */
let saved = null;
let nextSave = 0;

export const latestSpec = () => asked ?? spec.peek() ?? {};

/** @param {Error} error */
export function refuse(error) {
  report(error);
  refusals.value++;
}

/** @returns {Promise<import("./types.js").Snapshot>} */
export const takeSnapshot = async () => (await request({ type: "snapshot" })).snapshot;

export async function save() {
  saved = await takeSnapshot();
  nextSave = performance.now() + JSON.stringify(saved).length / SAVE_CHARACTERS_A_MILLISECOND;
}

/**
 * Throws if the server refuses, which leaves the old run as it was.
 * @param {{spec: Spec} | {snapshot: object}} source
 * @param {Partial<typeof view.value>} kept what still applies of the view
 */
async function open(source, kept) {
  const { example = null, axes = null } = kept;
  const parts = { example, axes, subject: kept.subject ?? null, drawing: kept.drawing ?? null };
  const mine = "spec" in source ? source.spec : null;
  asked = mine;
  opening++;
  sharedView.value = "";
  try {
    await request({
      type: "open",
      ...source,
      view: { ...view.peek(), ...parts, focus: null, visible: true },
    });
    saved = "snapshot" in source ? source.snapshot : null;
    batch(() => {
      followed.value = example;
      options.axes.value = axes?.join(",") ?? "";
      subject.value = parts.subject;
      drawing.value = parts.drawing;
      hovered.value = pointed.value = null;
    });
  } finally {
    if (asked === mine) asked = null;
    if (!--opening) sharedView.value = setup.peek() ? "unknown" : "";
  }
}

/** Does something that discards work, and offers that work back. @param {boolean} loses @param {string} message @param {() => Promise<unknown>} act */
async function undoably(loses, message, act) {
  const old = loses ? thisMoment().catch(() => null) : null;
  try {
    await act();
    const moment = await old;
    const run = () => moment && enter(moment).catch(refuse);
    if (moment) say({ text: message, action: { label: "Undo", run } });
    else if (toast.peek()?.error) dismiss();
    return true;
  } catch (error) {
    refuse(/** @type {Error} */ (error));
    return false;
  }
}

/** Starts a new run, and says whether the server took it. @param {Spec} next */
export function restart(next, message = "Training has started over.") {
  const [old, now] = [spec.peek(), view.peek()];
  const sameData = JSON.stringify(next.data) === JSON.stringify(old?.data);
  const sameShape = String(next.network?.hidden) === String(old?.network.hidden);
  const kept = sameData ? { ...now, subject: sameShape ? now.subject : null } : {};
  const hadTyping = Boolean(old?.network.theta && !next.network?.theta);
  const loses = !opening && (Boolean(frame.peek()?.furthest) || hadTyping);
  return undoably(loses, message, () => open({ spec: next }, kept));
}

/**
 * A snapshot, with what was on screen when it was taken.
 * @typedef {{snapshot: import("./types.js").Snapshot, view?: {options?: Record<string, string>} & Partial<typeof view.value>}} Moment
 */

/** @returns {Promise<Required<Moment>>} */
export async function thisMoment(hide = options.hide.peek()) {
  const { example, axes, subject: inspected, drawing: drawn, unfold, added: terms } = view.peek();
  const texts = Object.entries(options).map(([name, option]) => [name, option.peek()]);
  const seen = {
    example,
    axes,
    subject: inspected,
    drawing: drawn,
    unfold,
    added: terms,
    options: { ...Object.fromEntries(texts), hide },
  };
  return { snapshot: await takeSnapshot(), view: seen };
}

/** @param {Moment} moment */
export async function enter({ snapshot, view: seen = {} }) {
  await open({ snapshot }, seen);
  batch(() => {
    // The snapshot's settings were chosen elsewhere, so this page's list of choices is not theirs.
    if (seen.options) setOptions(seen.options);
    else options.chosen.value = "";
    unfolded.value = seen.unfold ?? false;
    added.value = seen.added ?? 1;
  });
}

/** @param {Moment} moment @param {string} message */
export const openMoment = (moment, message) =>
  undoably(Boolean(frame.peek()?.furthest), message, () => enter(moment));

/** Changes the run from this step on, and says whether the server took it. @param {import("./types.js").Change} change */
export async function edit(change) {
  const [now, old, { weights: _, ...settings }] = [frame.peek(), latestSpec(), change];
  const mine = { ...old, training: { ...old.training, ...settings } };
  asked = mine;
  const rewound = Boolean(now && now.furthest > now.progress);
  const accepted = await undoably(rewound, "What came after this step has been dropped.", () =>
    Promise.all([request({ type: "edit", change }), save()]),
  );
  if (asked === mine) asked = null;
  return accepted;
}

export const reset = () => restart(latestSpec());

/** @param {Spec} start @param {{step?: number, phase?: string}} place @param {Parameters<typeof open>[1]} seen */
export async function openAt(start, place, seen = {}) {
  await open({ spec: start }, seen);
  await request({ type: "seek", ...place });
}

/** While this is set, the address holds it and not the settings. */
export const fixedAddress = signal("");

/** The address to show otherwise, for a page that comes back to its work by other means. */
export const homeAddress = signal("");

/** Addresses that begin with one of these names are not a list of settings. @type {Record<string, (value: string, given: URLSearchParams) => Promise<unknown>>} */
export const openers = {
  link: async (id) => enter(await get(`api/links/${encodeURIComponent(id)}`)),
  run: async (id) => enter({ snapshot: await get(`api/runs/${encodeURIComponent(id)}/snapshot`) }),
  spec: (json, given) => {
    setOptions(Object.fromEntries(given));
    return openAt(JSON.parse(json), { phase: given.get("phase") ?? "input" });
  },
};

/** A student's own work, or else the default run. */
function openHome() {
  fixedAddress.value = "";
  return homeAddress.peek() ? openers.class("", new URLSearchParams()) : open({ spec: {} }, {});
}

export async function openAddress() {
  try {
    sharedView.value = "";
    const given = new URLSearchParams(location.hash.slice(1));
    const [kind = "", value = ""] = [...given][0] ?? [];
    fixedAddress.value = "";
    if (Object.hasOwn(openers, kind)) await openers[kind](value, given);
    else await open({ spec: readAddress() }, { axes: view.peek().axes });
  } catch (error) {
    if (error instanceof Disconnected) return;
    if (setup.peek()) sharedView.value = "unknown";
    else await openHome().catch(report);
    complain(`This link cannot be opened. ${inPageWords(/** @type {Error} */ (error).message)}`);
  }
}

/** Where a resume is heading, in case the connection drops again on the way. @type {typeof own.frame} */
let resuming = null;

/** A run is a value, so the last snapshot and a replay of the rest give the very same bits. */
async function resume() {
  if (socketQuery.has("watch")) return undefined;
  const [last, start] = [resuming ?? own.frame, own.setup?.spec];
  if (!last || !start)
    return homeAddress.peek()
      ? openers.class("", new URLSearchParams()).catch(report)
      : openAddress();
  resuming = last;
  const opened = open(saved ? { snapshot: saved } : { spec: start }, view.peek()).catch(report);
  const arrived = seek({ step: last.step, phase: last.phase }).then(() => {
    if (link.peek() === "open") resuming = null;
  });
  return Promise.all([opened, arrived, last.playing && play()]);
}

function keepSaving() {
  const stopped = computed(() => (playing.value ? -1 : (frame.value?.step ?? 0)));
  effect(() => {
    if (!stopped.value || borrowed.value) return undefined;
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
    const fixed = fixedAddress.value && new URL(fixedAddress.value, location.href).href;
    if (borrowed.value) return;
    const address = fixed || homeAddress.value || (spec.value && addressOf(spec.value));
    if (address && sharedView.value && address !== location.href) {
      history.replaceState(null, "", address);
    }
  });
}
