/** How runs differ: in their settings, and in the changes made to them on the way. */
import { counted, significant } from "../common/format.js";
import { FIELDS, valueIn } from "./fields.js";

/**
 * @import {Spec} from "../models.js"
 * @import {TimedEdit} from "./types.js"
 * @typedef {{start: Spec, edits: TimedEdit[]}} Course a run's starting spec, and its edits
 */

/** @param {TimedEdit} edit */
const when = ({ progress }) =>
  `epoch ${Number.isInteger(progress) ? progress : significant(progress, 4)}`;

/** One setting all through a run, such as "0.1, then 0.01 from epoch 20". @param {Course} course @param {string} name */
function story({ start, edits }, name) {
  const { choices, codec, tip } = FIELDS[name];
  /** @param {any} value */
  const text = (value) =>
    (value ?? null) === null
      ? "none"
      : (choices?.[value] ?? codec.write(value).replaceAll(",", tip ? ", " : ","));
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

/** The weights that were typed in on the way: in words, and in full. @param {Course} course */
function typedWeights({ edits }) {
  const typed = edits.filter(({ weights }) => weights);
  const words = typed.map((edit) => {
    const { weights = [] } = edit;
    const what =
      weights.length > 1 ? counted(weights.length, "weight") : `a weight of ${weights[0].value}`;
    return `${what} at ${when(edit)}`;
  });
  return [words.join(", ") || "none", JSON.stringify(typed.map((e) => [e.step, e.weights]))];
}

/** Whole matrices and ids are told apart by number: "set 1", "set 2". @param {string[]} texts */
function numbered(texts) {
  const kinds = [...new Set(texts.filter((text) => text !== "none"))];
  return texts.map((text) => (text === "none" ? text : `set ${kinds.indexOf(text) + 1}`));
}

/** Each thing that is not the same in all of them, with what it is in each. @param {Course[]} courses */
export function differing(courses) {
  const vary = (/** @type {string[]} */ texts) => new Set(texts).size > 1;
  const settings = Object.entries(FIELDS).flatMap(([name, { label, tip }]) => {
    const texts = courses.map((course) => story(course, name));
    return vary(texts) ? [{ label, texts: tip ? texts : numbered(texts) }] : [];
  });
  const typed = courses.map(typedWeights);
  const row = { label: "Typed in", texts: typed.map(([words]) => words) };
  return vary(typed.map(([, whole]) => whole)) ? [...settings, row] : settings;
}

/** The same for two runs, in words. @param {Course} before @param {Course} after */
export const differences = (before, after) =>
  differing([before, after]).map(({ label, texts }) => `${label} ${texts.join(" → ")}`);
