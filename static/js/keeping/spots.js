/**
 * Where this tab was in each of its recent runs. Saving takes a trip to the server, which a page
 * that is closing cannot make. But a run is a value, so its spec, edits and step bring it back.
 */
import { inTab } from "../common/person.js";
import { countNumbers } from "../run/fields.js";
import { ownView } from "../run/moment.js";
import { own } from "../run/state.js";
import { held, isKept } from "./keeper.js";

/**
 * @import {Edit, Snapshot, Spec} from "../models.js"
 * @typedef {object} Spot
 * @property {string} id
 * @property {string} [from] the stored run that it is a copy of
 * @property {boolean} isKept
 * @property {Spec} [spec] left out if it is large
 * @property {Edit[]} edits
 * @property {number} step
 * @property {number} furthest
 * @property {string} phase
 * @property {import("../run/moment.js").Seen} view
 */

const MOST_SPOTS = 30;
const MOST_NUMBERS = 3000;

/** Whether it is too large for a spot, so that only My runs can bring it back. @param {Spec} spec */
export const isLarge = (spec) => countNumbers(spec) > MOST_NUMBERS;

/** The latest last. @type {Spot[]} */
let spots = inTab.read("spots") ?? [];

/** @param {string} id */
export const spotOf = (id) => spots.find((spot) => spot.id === id);

/** The last run that this tab had open outside a lesson. */
export const lastSpot = () => spots.findLast(({ view }) => !view.options?.lesson);

/** @returns {Spot | null} */
export function presentSpot() {
  const [run, { frame, setup, edits }] = [held.peek(), own];
  if (!run || !frame || !setup) return null;
  return {
    id: run.id,
    from: run.from,
    isKept: isKept.peek(),
    spec: isLarge(setup.spec) ? undefined : setup.spec,
    edits: edits.map(({ progress: _, ...edit }) => edit),
    step: frame.step,
    furthest: frame.furthest_step,
    phase: frame.phase,
    ...run.heading,
    view: ownView(),
  };
}

/** @param {string} id */
export function forgetSpot(id) {
  spots = spots.filter((spot) => spot.id !== id);
}

export function markSpot() {
  const spot = presentSpot();
  if (!spot) return;
  forgetSpot(spot.id);
  spots = [...spots, spot].slice(-MOST_SPOTS);
  inTab.write("spots", spots);
}

/** Frames leave out what an edit does not change, while snapshots spell it out. @param {Spot["edits"]} edits */
const inOneForm = (edits) =>
  JSON.stringify(
    edits.map((e) => [e.step, e.learning_rate, e.batch_size, e.l2, e.l1, e.weights ?? []]),
  );

/** A table that the server had lost comes back under another id. @param {Spec} spec */
const written = (spec) => JSON.stringify({ ...spec, data: { ...spec.data, upload: undefined } });

/** Whether training from that snapshot leads to that spot. @param {Snapshot} snapshot @param {Spot} spot */
export const leadsTo = (snapshot, { spec, edits }) =>
  inOneForm(snapshot.edits) === inOneForm(edits) &&
  (!spec || written(snapshot.spec) === written(spec));
