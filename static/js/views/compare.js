/** Pins a run, so that the next one can be seen beside it. */
import { html, nothing } from "../../vendor/lit.js";
import { computed, effect, signal } from "../../vendor/signals.js";
import { show } from "../common/dom.js";
import { percent, significant } from "../common/format.js";
import { differences } from "../run/differences.js";
import { activity, offered } from "../run/options.js";
import { curve, edits, field, frame, plane, setup, twin } from "../run/state.js";
import { paintRegions } from "./boundary/regions.js";

/** @import {Frame} from "../run/types.js"; @import {Field} from "../run/state.js" */

const held = signal(/** @type {ReturnType<typeof capture> | null} */ (null));

/** @param {number} last a step */
const courseUpTo = (last) => ({
  start: setup.value?.spec ?? {},
  edits: edits.value.filter(({ step }) => step <= last),
});

/** @param {{now: Frame, curve: number[][], field: Field | null}} run @param {HTMLCanvasElement} canvas */
function capture({ now, curve: rows, field: shown }, canvas) {
  const picture = plane.value?.axes.length === 2 ? canvas : null;
  const here = [now.progress, now.train_loss, now.test_loss ?? 0, now.penalty];
  return {
    now,
    course: courseUpTo(now.step),
    curve: [...rows.filter(([epoch]) => epoch < now.progress), here],
    plane: plane.value,
    field: shown,
    picture,
    regions: picture && shown && paintRegions(picture, shown, setup.value?.task !== "regression"),
  };
}

const twinPicture = document.createElement("canvas");

/** The run that is shown beside this one: the correct one if this has a mistake, else any pinned. */
export const pinned = computed(() => (twin.value ? capture(twin.value, twinPicture) : held.value));

function summary() {
  const other = pinned.value;
  if (!other) return nothing;
  const { epoch, test_accuracy: accuracy, train_loss: loss } = other.now;
  const score = accuracy === null ? `loss ${significant(loss)}` : `test ${percent(accuracy)}`;
  const title = twin.value ? "The correct run:" : `Pinned at epoch ${epoch},`;
  const changed = twin.value
    ? "The same start, without the mistake."
    : differences(other.course, courseUpTo(Infinity)).join("; ") ||
      "Now change one thing, and play.";
  return html`<div class="pinned">
    ${other.picture ?? nothing}
    <p><b><i class="key"></i>${title} ${score}</b>
      <span data-testid="difference" data-tip=${changed}>${changed}</span></p>
  </div>`;
}

function toggle() {
  if (!offered("pin") || twin.value) return nothing;
  const flip = () => {
    const run = frame.value && { now: frame.value, curve: curve.value, field: field.value };
    held.value = held.value || !run ? null : capture(run, document.createElement("canvas"));
  };
  return html`<button class="link" data-tip="Keep this run's curve and boundary, to compare with the next" @click=${flip}>${pinned.value ? "Unpin" : "Pin to compare"}</button>`;
}

export function startCompare() {
  // Each step of a lesson sets its own scene.
  effect(() => {
    void activity.value;
    held.value = null;
  });
  show("pin", toggle);
  show("pinned", summary);
}
