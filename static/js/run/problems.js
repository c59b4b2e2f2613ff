/** Moving to another problem: other data, an example, or numbers that were typed in. */
import { builtInSet, catalogue } from "./catalogue.js";
import { carriedSettings, chosenNames, recordChosen } from "./chosen.js";
import { FIELDS, withValues } from "./fields.js";
import { DEFAULT_OPTIONS, options } from "./options.js";
import { latestSpec, restart } from "./session.js";
import { setup } from "./state.js";

/** @import {Data, Spec} from "../models.js" */

/** @param {string} name */
const isOfData = (name) => FIELDS[name].path.startsWith("data.");

/** The options that the example on screen brought with it, such as its decimal places. */
function presetOptions() {
  const rows = String(latestSpec().data?.x);
  const preset = Object.values(catalogue.presets).find(
    (/** @type {{spec: Spec}} */ { spec }) => spec.data?.x && String(spec.data.x) === rows,
  );
  return Object.entries(preset?.options ?? {});
}

/**
 * Starts from that spec, and says whether the server accepted it.
 * @param {Spec} spec @param {string[]} chosen the settings in it that the person chose
 * @param {Parameters<typeof restart>[1]} [how]
 */
export async function openProblem(spec, chosen, how) {
  const brought = presetOptions();
  if (!(await recordChosen(() => chosen, restart(spec, how)))) return false;
  for (const [name, text] of brought) {
    const usual = DEFAULT_OPTIONS[/** @type {keyof typeof DEFAULT_OPTIONS} */ (name)];
    if (options[name].peek() === text) options[name].value = usual;
  }
  return true;
}

/** @param {import("../models.js").Preset} preset */
export async function openPreset({ spec, label, options: suited }) {
  if (!(await openProblem(spec, [], { message: `Opened ${label}.`, isReady: true }))) return;
  for (const [name, text] of Object.entries(suited)) options[name].value = text;
}

/** The person's settings of the network and its training, which suit any data. */
export function ownSettings() {
  const carried = Object.entries(carriedSettings(latestSpec()));
  return Object.fromEntries(carried.filter(([name]) => !isOfData(name)));
}

/** The person's settings of the data, where the next data has the same ones. @param {Data} data */
function dataSettings(data) {
  const spec = latestSpec();
  const { size, noise, test, data_seed, inputs } = carriedSettings(spec);
  if (data.upload && data.upload === spec.data?.upload)
    return { test: spec.data?.test_fraction, data_seed: spec.data?.seed };
  const [from, to] = [builtInSet(spec.data), builtInSet(data)];
  if (!from || !to || from.rows || to.rows) return {};
  const sameInputs = String(Object.keys(from.features)) === String(Object.keys(to.features));
  return { size, noise, test, data_seed, inputs: sameInputs ? inputs : undefined };
}

/** Moves to that data, and says whether the server accepted it. @param {Data} data */
export function chooseData(data) {
  /** @type {Record<string, any>} */
  const values = { ...ownSettings(), ...dataSettings(data) };
  const toNumbers = (data.task ?? builtInSet(data)?.task) === "regression";
  const sameKind = toNumbers === (setup.peek()?.task === "regression");
  // Softmax and log loss are the defaults wherever they are possible, and refused elsewhere.
  const { joint_outputs, probability_losses } = catalogue.rules;
  if (!sameKind || joint_outputs.includes(values.output)) values.output = undefined;
  if (probability_losses.includes(values.loss)) values.loss = undefined;
  // An activation for each layer makes sense only with those layers.
  if (Array.isArray(values.activation)) values.hidden = latestSpec().network?.hidden;
  const spec = withValues({}, values);
  const chosen = chosenNames().filter((name) => values[name] !== undefined);
  return openProblem({ ...spec, data: { ...spec.data, ...data } }, chosen);
}
