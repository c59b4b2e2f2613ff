/** A problem set on paper as the texts of a form: filled in from the run on screen, and read back. */
import { messageOf } from "../../common/dom.js";
import { readMatrix, writeMatrix } from "../../common/matrix-text.js";
import { catalogue } from "../../run/catalogue.js";
import { chosenNames } from "../../run/chosen.js";
import { FIELDS, readSetting, valueIn, withValues } from "../../run/fields.js";
import { usesW } from "../../run/notation.js";
import { ownSettings } from "../../run/problems.js";
import { latestSpec } from "../../run/session.js";
import { exactTheta, frame } from "../../run/state.js";

/**
 * @typedef {{weights: string, biases: string}} LayerText
 * @typedef {Record<string, string>} Settings
 * @typedef {{x: string, y: string, layers: LayerText[], settings: Settings, changed: string[], hasW: boolean}} Form
 *   `changed` has the settings that the person has changed. `hasW` is the notation that it was begun in.
 */

/** The settings that change the answer to a problem on paper. */
export const SETTINGS = ["activation", "output", "loss", "rate", "biases", "l2"];
/** An example's odd value of one of these would be overlooked, so only the person's is offered. */
const PLAIN = { biases: "trained", l2: 0 };

/** Its examples and starting weights if they were typed, or else the example and weights on show. @returns {Form} */
export function formFromRun() {
  const [now, spec] = [frame.peek(), latestSpec()];
  const shown = now && exactTheta(now);
  const isTyped = Boolean(spec.data?.x);
  /** @type {number[][][] | null} */
  const theta = shown && (spec.network?.theta ?? shown);
  /** @param {Iterable<number> | undefined} row */
  const tidy = (row) =>
    Array.from(row ?? [], (value) => (isTyped ? value : Number(value.toFixed(2))));
  const layers = (theta ?? [[], []]).map((matrix) => ({
    weights: writeMatrix(matrix.map((row) => tidy(row.slice(Number(usesW()))))),
    biases: writeMatrix([tidy(matrix.map(([bias]) => bias))]),
  }));
  const x = spec.data?.x ?? [tidy(now?.arrays["a.1"]?.data)];
  const y = spec.data?.y ?? [tidy(now?.arrays.y?.data)];
  const own = { ...PLAIN, ...ownSettings() };
  const settings = Object.fromEntries(
    SETTINGS.map((name) => [
      name,
      FIELDS[name].codec.write(Reflect.get(own, name) ?? valueIn(spec, name)),
    ]),
  );
  const texts = theta ? { x: writeMatrix(x), y: writeMatrix(y) } : { x: "", y: "" };
  return { ...texts, layers, settings, changed: [], hasW: usesW() };
}

/** @param {string} name @param {string} text */
function read(name, text) {
  try {
    return readMatrix(text);
  } catch (error) {
    throw new Error(`${name}: ${messageOf(error)}`);
  }
}

/** @param {LayerText} layer @param {number} index @param {number} sources @param {boolean} hasW */
function readLayer({ weights, biases }, index, sources, hasW) {
  const name = `${hasW ? "W" : "Θ"}${index + 1}`;
  const matrix = read(name, weights);
  const columns = sources + Number(!hasW);
  if (matrix[0].length !== columns) {
    const layout = `${hasW ? "" : "the bias, then "}a weight for each of its ${sources} inputs`;
    throw new Error(`${name}: a row needs ${columns} numbers (${layout}), not ${matrix[0].length}`);
  }
  if (!hasW) return matrix;
  const column = read(`b${index + 1}`, biases).flat();
  if (column.length !== matrix.length) {
    throw new Error(
      `b${index + 1}: it needs a number for each of the ${matrix.length} rows of ${name}`,
    );
  }
  return matrix.map((row, unit) => [column[unit], ...row]);
}

/** @param {Form} form */
function readExamples(form) {
  const [x, targets] = [read("Inputs", form.x), read("Targets", form.y)];
  // One line of targets for several examples is a column that was written across.
  const y = targets.length === 1 && x.length > 1 ? targets[0].map((value) => [value]) : targets;
  return { x, y };
}

/** An output and a loss that were only left over from the last run give way to targets that they cannot serve. @param {Form} form */
export function suitTargets(form) {
  const { settings, changed } = form;
  if (changed.includes("output") || changed.includes("loss")) return;
  try {
    const { y } = readExamples(form);
    const { joint_outputs, probability_losses } = catalogue.rules;
    if (joint_outputs.includes(settings.output) && y[0].length === 1) settings.output = "sigmoid";
    if (
      probability_losses.includes(settings.loss) &&
      y.flat().some((value) => value < 0 || value > 1)
    )
      Object.assign(settings, { output: "linear", loss: "half_squared" });
  } catch {
    // What is wrong with the examples is said when the form is sent.
  }
}

/** The problem's spec, and which of its settings the person chose. Throws, naming the box. @param {Form} form */
export function readForm(form) {
  const [{ layers, settings, changed, hasW }, { x, y }] = [form, readExamples(form)];
  /** @type {number[][][]} */
  const theta = [];
  for (const [index, layer] of layers.entries()) {
    theta.push(readLayer(layer, index, theta.at(-1)?.length ?? x[0].length, hasW));
  }
  const typed = Object.fromEntries(
    SETTINGS.map((name) => [name, readSetting(name, settings[name])]),
  );
  /** @type {Record<string, any>} */
  const values = { ...ownSettings(), ...typed, x, y, theta, hidden: undefined, batch: undefined };
  if (Array.isArray(values.activation) && values.activation.length !== theta.length - 1)
    values.activation = values.activation[0];
  const chosen = [...chosenNames(), ...changed].filter((name) => values[name] !== undefined);
  return { spec: withValues({}, values), chosen };
}
