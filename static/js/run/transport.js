/** Play, pause and step, and keeping the server told of what the page is looking at. */
import { computed, effect, signal, untracked } from "../../vendor/signals.js";
import { complain } from "../common/toast.js";
import { ownNotation } from "./notation.js";
import {
  activity,
  added,
  borrowed,
  caption,
  drawing,
  followed,
  hovered,
  leaderMark,
  optionAmong,
  options,
  subject,
  unfolded,
} from "./options.js";
import { changes, Disconnected, request } from "./socket.js";
import { frame, playing } from "./state.js";

/** Each pace's name in the address, its label, and what it asks of the server. @type {[string, string, Partial<import("../models.js").Play>][]} */
export const PACES = [
  ["slow", "Slow motion", { phases_per_second: 0.8 }],
  ["phases", "3 phases/s", { phases_per_second: 3 }],
  ["0.1", "0.1 epochs/s", { epochs_per_second: 0.1 }],
  ["1", "1 epoch/s", { epochs_per_second: 1 }],
  ["10", "10 epochs/s", { epochs_per_second: 10 }],
  ["30", "30 epochs/s", { epochs_per_second: 30 }],
  ["100", "100 epochs/s", { epochs_per_second: 100 }],
  ["1000", "1,000 epochs/s", { epochs_per_second: 1000 }],
  ["max", "Full speed", { epochs_per_second: null }],
];

/** A lost connection has a banner of its own. @param {Error} error */
export function report(error) {
  if (!(error instanceof Disconnected)) complain(error);
}

/** @param {import("../models.js").Command} command */
export const send = (command) => changes.afterwards(() => request(command)).catch(report);

export function play() {
  const [, , pace] = PACES.find(([name]) => name === options.pace.value) ?? [];
  const last = Math.floor(Number(options.last_epoch.value));
  // Pressing Play at the last epoch can only mean "go on".
  const until_epoch = last > (frame.peek()?.epoch ?? 0) ? last : null;
  return send({ type: "play", ...pace, until_epoch });
}

/** An address may name any unit, and the server refuses one that it does not know. */
const unit = () => /** @type {import("../models.js").Move["unit"]} */ (options.unit.value);

export const pause = () => send({ type: "pause" });
export const step = () => send({ type: "step", unit: unit() });
export const back = () => send({ type: "back", unit: unit() });

/** @param {Omit<import("../models.js").Seek, "type">} place */
export const seek = (place) => send({ type: "seek", ...place });

const ownOptions = () =>
  Object.fromEntries(Object.entries(options).map(([name, { own }]) => [name, own.value]));

const visible = signal(!document.hidden);

export const view = computed(() => ({
  example: followed.value,
  axes: options.axes.own.value ? options.axes.own.value.split(",").map(Number) : null,
  focus: hovered.value,
  edges: optionAmong("edges", ["gradient"]),
  drawing: drawing.value,
  panel: optionAmong("tab", ["matrices", "code", "check", "health"]),
  subject: subject.value,
  unfold: unfolded.value,
  added: added.value,
  language: optionAmong("language", ["octave", "javascript"]),
  notation: ownNotation.value,
  // The server keeps the latest run of a student whose client does not say that it keeps its own.
  page: {
    ...ownOptions(),
    ...activity.value,
    ...caption.value,
    notation: ownNotation.value,
    leader: leaderMark.value,
    keeps_runs: "1",
  },
  visible: visible.value,
}));

/** The view that the server has, as JSON; empty until it has a run. */
export const sharedView = signal("");

export function startTransport() {
  document.addEventListener("visibilitychange", () => {
    visible.value = !document.hidden;
  });
  effect(() => {
    const wanted = JSON.stringify(view.value);
    if (changes.isBusy() || !sharedView.value || sharedView.value === wanted) return;
    sharedView.value = wanted;
    send({ type: "view", view: view.value });
  });
  effect(() => {
    void [options.pace.own.value, options.last_epoch.own.value];
    untracked(() => playing.value && !borrowed.value && play());
  });
}
