/** Pins a run, so that the next one can be seen beside it. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { show } from "../common/dom.js";
import { percent, significant } from "../common/format.js";
import { FIELDS, valueIn } from "../run/fields.js";
import { offered } from "../run/options.js";
import { curve, field, frame, plane, setup, spec } from "../run/state.js";
import { paintRegions } from "./boundary/regions.js";

/**
 * @import {Spec} from "../run/types.js"
 * @typedef {NonNullable<ReturnType<typeof capture>>} Pinned
 */

export const pinned = signal(/** @type {Pinned | null} */ (null));

function capture() {
  const [now, run, shown] = [frame.value, setup.value, field.value];
  if (!now || !run || !spec.value) return null;
  const picture = plane.value?.axes.length === 2 ? document.createElement("canvas") : null;
  const here = [now.progress, now.train_loss, now.test_loss ?? 0, now.penalty];
  return {
    now,
    spec: spec.value,
    curve: [...curve.value.filter(([epoch]) => epoch < now.progress), here],
    plane: plane.value,
    field: shown,
    picture,
    regions: picture && shown && paintRegions(picture, shown, run.task !== "regression"),
  };
}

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
  const changed =
    differences(other.spec, spec.value).join("; ") || "Now change one thing, and play.";
  return html`<div class="pinned">
    ${other.picture ?? nothing}
    <p><b><i class="key"></i>Pinned at epoch ${epoch}, ${score}</b>
      <span data-testid="difference" data-tip=${changed}>${changed}</span></p>
  </div>`;
}

function toggle() {
  if (!offered("pin")) return nothing;
  const flip = () => {
    pinned.value = pinned.value ? null : capture();
  };
  return html`<button class="link" data-tip="Keep this run's curve and boundary, to compare with the next" @click=${flip}>${pinned.value ? "Unpin" : "Pin to compare"}</button>`;
}

export function startCompare() {
  show("pin", toggle);
  show("pinned", summary);
}
