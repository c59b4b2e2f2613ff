/** The run as the server last described it. A frame carries only what has changed. */
import { batch, computed, signal } from "../../vendor/signals.js";
import { rowsOf } from "./wire.js";

/**
 * @import {Edit, FieldInfo, Frame, ResolvedSpec, Setup, Tensor, Tuning} from "./types.js"
 * @typedef {{axes: number[], ranges: number[][], rows: Tensor, places: Tensor, targets: Tensor}} Plane
 * @typedef {FieldInfo & {levels: Tensor}} Field
 */

export const setup = signal(/** @type {Setup | null} */ (null));
export const frame = signal(/** @type {Frame | null} */ (null));
export const tuning = signal(/** @type {Tuning | null} */ (null));
export const edits = signal(/** @type {Edit[]} */ ([]));
/** Rows of epoch, training loss, test loss and penalty. */
export const curve = signal(/** @type {number[][]} */ ([]));
export const plane = signal(/** @type {Plane | null} */ (null));
export const field = signal(/** @type {Field | null} */ (null));
/** The latest "thumbnails.N" and "picture.N" arrays, and what the pictures are of. */
export const images = signal({ of: "theta", arrays: /** @type {Frame["arrays"]} */ ({}) });

export const playing = computed(() => frame.value?.playing ?? false);
export const phase = computed(() => frame.value?.phase ?? "input");

/** The spec with the settings that are in force at this step. */
export const spec = computed(() => {
  const start = setup.value?.spec;
  if (!start) return null;
  return /** @type {ResolvedSpec} */ ({
    ...start,
    training: { ...start.training, ...tuning.value },
  });
});

/** Splits a phase such as "backward:3". @param {string} name */
export function parsePhase(name) {
  const [kind, layer] = name.split(":");
  return { kind, layer: Number(layer ?? 0) };
}

/** @param {Frame} next */
function absorb(next) {
  const arrays = /** @type {Record<string, Tensor>} */ (next.arrays);
  if (next.setup) {
    setup.value = next.setup;
    plane.value = field.value = null;
    images.value = { of: "theta", arrays: {} };
  }
  if (next.tuning) tuning.value = next.tuning;
  if (next.edits) edits.value = next.edits;
  if (next.curve_from !== undefined) {
    curve.value = [...curve.value.slice(0, next.curve_from), ...rowsOf(arrays.curve)];
  }
  if (next.plane) {
    const { point_rows: rows, point_places: places, point_targets: targets } = arrays;
    plane.value = { ...next.plane, rows, places, targets };
  }
  if (next.field) field.value = { ...next.field, levels: arrays.field };
  const fresh = Object.entries(arrays).filter(([name]) => /^(thumbnails|picture)\./.test(name));
  if (fresh.length) {
    const { of, arrays: old } = images.value;
    images.value = { of: next.pictures ?? of, arrays: { ...old, ...Object.fromEntries(fresh) } };
  }
  frame.value = next;
}

/** Takes in frames in order, and draws once. @param {Frame[]} frames */
export const receive = (frames) => batch(() => frames.forEach(absorb));
