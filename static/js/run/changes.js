/** What changing a setting does: to the run, and to the settings that depend on it. */
import { lossSuitsOutput } from "../common/rules.js";
import { hasBlownUp } from "./blow-up.js";
import { catalogue } from "./catalogue.js";
import { chosenNames, recordChosen } from "./chosen.js";
import { FIELDS, readSetting, valueIn, withValues } from "./fields.js";
import { chooseData } from "./problems.js";
import { edit, latestSpec, refusals, refuse, restart } from "./session.js";
import { curve, frame } from "./state.js";

/**
 * @import {Spec} from "../models.js"
 * @typedef {Record<string, any>} Values New values, by the names of their settings.
 */

const { rules } = catalogue;
const NEW_LAYER_UNITS = 3;

/** The settings that the server's rules hand back to their defaults. @param {Values} values @param {Spec} spec */
function outdatedBy(values, spec) {
  const paths = Object.keys(values).map((name) => FIELDS[name].path);
  const names = Object.keys(FIELDS).filter((name) =>
    rules.depends_on[FIELDS[name].path]?.some((path) => paths.includes(path)),
  );
  if ("output" in values && !lossSuitsOutput(rules, valueIn(spec, "loss"), values.output))
    names.push("loss");
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** The person's own activations and weights, reshaped to fit the change. @param {Values} values @param {Spec} spec */
function refitted({ hidden, biases }, { network: { activation, theta } = {} }) {
  /** @type {Values} */
  const values = {};
  if (Array.isArray(hidden) && Array.isArray(activation))
    values.activation = hidden.map((_, i) => activation[i] ?? activation.at(-1));
  if (biases === "none" && theta)
    values.theta = theta.map((matrix) => matrix.map((row) => row.with(0, 0)));
  return values;
}

/** Changes those settings, and says whether the server accepted them. @param {Values} values @param {string} [message] */
export function change(values, message) {
  const spec = latestSpec();
  if (values.task) return chooseData({ ...spec.data, task: values.task });
  const old = (/** @type {string} */ name) => valueIn(spec, name);
  const all = { ...refitted(values, spec), ...outdatedBy(values, spec), ...values };
  if (Array.isArray(all.activation) && new Set(all.activation).size <= 1) {
    all.activation = all.activation[0];
  }
  const names = Object.keys(values);
  const changed = names.filter((name) => String(all[name]) !== String(old(name)));
  // No setting can bring back a run that has blown up: its weights are already far too large.
  const [now, [start]] = [frame.peek(), curve.peek()];
  const isLost = now && (now.diverged || hasBlownUp(now.train_loss, start[1]));
  const goesOn = names.every((name) => rules.tunable.includes(FIELDS[name].path)) && !isLost;
  const accepted = goesOn
    ? edit(withValues({}, values).training ?? {})
    : restart(withValues(spec, all), { message });
  return recordChosen(() => [...chosenNames(), ...changed], accepted);
}

/** Another spelling of the same value changes nothing, and its box is put back. @param {string} name @param {string} text */
export function changeText(name, text) {
  try {
    const value = readSetting(name, text);
    // A menu's old choice can still be news: that of initial weights replaces any that were typed.
    const isSame = !FIELDS[name].choices && String(value) === String(valueIn(latestSpec(), name));
    if (isSame) refusals.value++;
    else change({ [name]: value });
  } catch (error) {
    refuse(/** @type {Error} */ (error));
  }
}

/** Rewrites the hidden layers as a list of {units, activation}. @param {(layers: {units: number, activation: string}[]) => unknown} rewrite */
export function changeLayers(rewrite) {
  const { network } = latestSpec();
  const hidden = network?.hidden ?? [];
  const activation = network?.activation ?? catalogue.default_activation;
  const layers = hidden.map((units, i) => ({
    units,
    activation: Array.isArray(activation) ? activation[i] : activation,
  }));
  rewrite(layers);
  const sizes = layers.map(({ units }) => units);
  return change({
    ...(String(sizes) === String(hidden) ? {} : { hidden: sizes }),
    activation: layers.length ? layers.map((layer) => layer.activation) : [activation].flat()[0],
  });
}

/** Puts in a hidden layer like its neighbour, with that many before it. @param {number} index */
export const addLayer = (index) =>
  changeLayers((layers) => {
    const usual = { units: NEW_LAYER_UNITS, activation: String(latestSpec().network?.activation) };
    layers.splice(index, 0, { ...(layers[index - 1] ?? layers[index] ?? usual) });
  });
