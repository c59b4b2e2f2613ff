/** How two runs differ: in their settings, and in the changes made to them on the way. */
import { counted, significant } from "../common/format.js";
import { FIELDS, valueIn } from "./fields.js";

/**
 * @import {Edit, Spec} from "./types.js"
 * @typedef {{start: Spec, edits: Edit[]}} Course a run's starting spec, and its edits
 */

/** @param {Edit} edit */
const when = ({ progress }) =>
  `epoch ${Number.isInteger(progress) ? progress : significant(progress, 4)}`;

/** One setting all through a run, such as "0.1, then 0.01 from epoch 20". @param {Course} course @param {string} name */
function story({ start, edits }, name) {
  const { choices, codec } = FIELDS[name];
  /** @param {any} value */
  const text = (value) =>
    (value ?? null) === null ? "none" : (choices?.[value] ?? codec.write(value));
  let last = valueIn(start, name);
  let told = text(last);
  for (const edit of edits) {
    const value = valueIn({ training: edit }, name) ?? last;
    if (value !== last)
      told = edit.step ? `${told}, then ${text(value)} from ${when(edit)}` : text(value);
    last = value;
  }
  return told;
}

/** @param {Course} course */
const typedWeights = ({ edits }) => edits.filter(({ weights }) => weights);

/** Each thing that differs, in words. @param {Course} before @param {Course} after */
export function differences(before, after) {
  const settings = Object.entries(FIELDS).flatMap(([name, { label, tip }]) => {
    const [old, fresh] = [story(before, name), story(after, name)];
    if (old === fresh) return [];
    return [tip ? `${label} ${old} → ${fresh}` : `${label} changed`];
  });
  const typed = [before, after].map(typedWeights);
  const [old, fresh] = typed.map((all) => JSON.stringify(all.map((e) => [e.step, e.weights])));
  if (old === fresh) return settings;
  const words = typed.map(
    (all) =>
      all
        .map((edit) => `${counted(edit.weights?.length ?? 0, "weight")} at ${when(edit)}`)
        .join(", ") || "none",
  );
  return [...settings, `Typed in: ${words.join(" → ")}`];
}
