/** The run as the server last described it. A frame carries only what has changed. */
import { batch, computed, signal } from "../../vendor/signals.js";
import { borrowed } from "./options.js";
import { decode, rowsOf } from "./wire.js";

/**
 * @import {Tuning} from "../models.js"
 * @import {FieldInfo, Frame, ResolvedSpec, Setup, Tensor, TimedEdit} from "./types.js"
 * @typedef {{axes: number[], ranges: number[][], rows: Tensor, places: Tensor, targets: Tensor}} Plane
 * @typedef {FieldInfo & {levels: Tensor}} Field
 */

/** @type {NonNullable<Frame["pictures"]> & Pick<Frame, "arrays">} */
const NO_IMAGES = { of: "theta", first_unit: 0, arrays: {} };

export const setup = signal(/** @type {Setup | null} */ (null));
export const frame = signal(/** @type {Frame | null} */ (null));
/**
 * The same for each costly part of the diagram. While steps go by too quickly to read, they take
 * turns, so that no one picture has to redraw them all.
 */
export const calm = { numbers: signal(frame.peek()), edges: signal(frame.peek()) };
const CALM_MILLISECONDS = 45;
let calmSince = 0;
let calmTurn = 0;
export const tuning = signal(/** @type {Tuning | null} */ (null));
export const edits = signal(/** @type {TimedEdit[]} */ ([]));
/** Rows of epoch, training loss, test loss and penalty. */
export const curve = signal(/** @type {number[][]} */ ([]));
export const plane = signal(/** @type {Plane | null} */ (null));
export const field = signal(/** @type {Field | null} */ (null));
/** The latest "thumbnails.N" and "picture.N" arrays, and what the pictures are of. */
export const images = signal(NO_IMAGES);
/** The last frame that had the inspector's values, the confusion matrix, and so on. */
export const latest = Object.fromEntries(
  ["inspected", "code", "notices", "histograms", "confusion"].map((part) => [
    part,
    signal(/** @type {Frame | null} */ (null)),
  ]),
);
/** The correct run, while a mistake is switched on. */
export const twin = signal(
  /** @type {{now: Frame, curve: number[][], field: Field | null} | null} */ (null),
);
/** The starting weights, once any of them has been typed over. */
const typedStart = signal(/** @type {number[][][] | null} */ (null));

/** The last of this page's own run, even while another is on show. @type {{frame: Frame | null, setup: Setup | null, edits: TimedEdit[]}} */
export const own = { frame: null, setup: null, edits: [] };

export const playing = computed(() => frame.value?.playing ?? false);
export const phase = computed(() => frame.value?.phase ?? "input");

/** The spec with the settings that are in force at this step. */
export const spec = computed(() => {
  const start = setup.value?.spec;
  if (!start) return null;
  return /** @type {ResolvedSpec} */ ({
    ...start,
    network: { ...start.network, theta: typedStart.value ?? start.network.theta },
    training: { ...start.training, ...tuning.value },
  });
});

/** Every Θ, if the network is small enough for frames to carry them whole. @param {Frame} now */
export function exactTheta(now) {
  const sizes = setup.peek()?.sizes ?? [];
  const matrices = sizes.slice(1).map((_, index) => now.arrays[`theta.${index + 1}`]);
  const whole = matrices.every((matrix, index) => matrix?.shape[1] === sizes[index] + 1);
  return whole ? /** @type {Tensor[]} */ (matrices).map(rowsOf) : null;
}

/** @param {Tensor} flat every Θ, row by row @param {number[]} sizes */
function matricesOf({ data }, sizes) {
  let next = 0;
  return sizes
    .slice(1)
    .map((units, index) =>
      Array.from({ length: units }, () =>
        Array.from({ length: sizes[index] + 1 }, () => data[next++]),
      ),
    );
}

/** Splits a phase such as "backward:3". @param {string} name */
export function parsePhase(name) {
  const [kind, layer] = name.split(":");
  return { kind, layer: Number(layer ?? 0) };
}

/** @param {Frame} next @param {number[][]} old */
export const curveAfter = ({ arrays, curve_from }, old) =>
  arrays.curve ? [...old.slice(0, curve_from), ...rowsOf(arrays.curve)] : old;

/** @param {Frame} next @param {Field | null} old */
export const fieldAfter = ({ arrays, field: about }, old) =>
  about && arrays.field ? { ...about, levels: arrays.field } : old;

/** @param {Frame} next @returns {Plane | null} */
export function planeOf({ plane: about, arrays }) {
  const { point_rows: rows, point_places: places, point_targets: targets } = arrays;
  return about && rows && places && targets ? { ...about, rows, places, targets } : null;
}

/** Whether steps are going by too quickly to read. @param {Frame | null} now */
export const isFast = (now) => Boolean(now?.playing && now.phase === "all");

/** @param {Frame} next @param {boolean} hasImages */
function takeTurns(next, hasImages) {
  const parts = Object.values(calm);
  const waited = performance.now() - calmSince;
  if (!isFast(next) || next.setup) {
    for (const part of parts) part.value = next;
  } else if (waited > CALM_MILLISECONDS * (hasImages ? 2 : 1)) {
    parts[calmTurn++ % parts.length].value = next;
    calmSince = performance.now();
  }
}

/** @param {Frame} next */
function absorb(next) {
  const arrays = /** @type {Record<string, Tensor>} */ (next.arrays);
  if (next.setup) {
    setup.value = next.setup;
    plane.value = field.value = null;
    images.value = NO_IMAGES;
    typedStart.value = twin.value = null;
    for (const part of Object.values(latest)) part.value = null;
  }
  if (next.tuning) tuning.value = next.tuning;
  if (next.edits) edits.value = next.edits;
  curve.value = curveAfter(next, curve.value);
  if (arrays.twin) {
    const now = decode(/** @type {Uint8Array<ArrayBuffer>} */ (arrays.twin.data).slice().buffer);
    const old = twin.value;
    twin.value = {
      now,
      curve: curveAfter(now, old?.curve ?? []),
      field: fieldAfter(now, old?.field ?? null),
    };
  }
  plane.value = planeOf(next) ?? plane.value;
  field.value = fieldAfter(next, field.value);
  const fresh = Object.entries(arrays).filter(([name]) => /^(thumbnails|picture)\./.test(name));
  if (fresh.length) {
    const all = { ...images.value.arrays, ...Object.fromEntries(fresh) };
    images.value = { ...images.value, ...next.pictures, arrays: all };
  }
  for (const [name, part] of Object.entries(latest)) {
    if (name in next || name in arrays) part.value = next;
  }
  if (arrays.start) typedStart.value = matricesOf(arrays.start, setup.value?.sizes ?? []);
  frame.value = next;
  takeTurns(next, fresh.length > 0);
  if (JSON.stringify(next.borrowed ?? null) !== JSON.stringify(borrowed.value))
    borrowed.value = next.borrowed ?? null;
  if (!next.borrowed) Object.assign(own, { frame: next, setup: setup.value, edits: edits.value });
}

/** Takes in frames in order, and draws once. @param {Frame[]} frames */
export const receive = (frames) => batch(() => frames.forEach(absorb));
