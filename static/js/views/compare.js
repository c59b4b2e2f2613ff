/** Pins a run, so that the next one can be seen beside it. */
import { html, nothing } from "../../vendor/lit.js";
import { computed, signal } from "../../vendor/signals.js";
import { show } from "../common/dom.js";
import { percent, significant } from "../common/format.js";
import { FIELDS, valueIn } from "../run/fields.js";
import { offered } from "../run/options.js";
import { curve, field, frame, plane, setup, spec, twin } from "../run/state.js";
import { paintRegions } from "./boundary/regions.js";

/** @import {Frame, Spec} from "../run/types.js"; @import {Field} from "../run/state.js" */

const held = signal(/** @type {ReturnType<typeof capture> | null} */ (null));

/** @param {{now: Frame, curve: number[][], field: Field | null}} run @param {HTMLCanvasElement} canvas */
function capture({ now, curve: rows, field: shown }, canvas) {
  const picture = plane.value?.axes.length === 2 ? canvas : null;
  const here = [now.progress, now.train_loss, now.test_loss ?? 0, now.penalty];
  return {
    now,
    spec: spec.value ?? {},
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

/** Each setting that differs, in words. @param {Spec} before @param {Spec} after */
function differences(before, after) {
  return Object.entries(FIELDS).flatMap(([name, { label, codec, choices, tip }]) => {
    const [old, fresh] = [before, after].map((each) => {
      const value = valueIn(each, name);
      return value === undefined || value === null
        ? "none"
        : (choices?.[value] ?? codec.write(value));
    });
    if (old === fresh) return [];
    return [tip ? `${label} ${old} → ${fresh}` : `${label} changed`];
  });
}

function summary() {
  const other = pinned.value;
  if (!other || !spec.value) return nothing;
  const { epoch, test_accuracy: accuracy, train_loss: loss } = other.now;
  const score = accuracy === null ? `loss ${significant(loss)}` : `test ${percent(accuracy)}`;
  const title = twin.value ? "The correct run:" : `Pinned at epoch ${epoch},`;
  const changed = twin.value
    ? "The same start, without the mistake."
    : differences(other.spec, spec.value).join("; ") || "Now change one thing, and play.";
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
  show("pin", toggle);
  show("pinned", summary);
}
