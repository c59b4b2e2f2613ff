/** What changing a setting does: to the run, and to the settings that depend on it. */
import { hasBlownUp } from "./blow-up.js";
import { chosenNames, recordChosen } from "./chosen.js";
import { readSetting, valueIn, withValues } from "./fields.js";
import { chooseData } from "./problems.js";
import { edit, latestSpec, refuse, restart } from "./session.js";
import { curve, frame } from "./state.js";

/** @typedef {Record<string, unknown>} Values */

/** These change in the middle of a run. Any other starts it over. */
const TUNABLE = ["rate", "batch", "l2", "l1"];

/** Settings that must give way to a change, by the name of what changed. @type {Record<string, (value: any, old: (name: string) => any) => Values>} */
const CONSEQUENCES = {
  inputs: () => ({ theta: null }),
  standardise: () => ({ scale_fractions: undefined }),
  init: () => ({ theta: null }),
  init_scale: () => ({ theta: null }),
  hidden: (sizes, old) => {
    const each = old("activation");
    const resized = () =>
      sizes.map((/** @type {number} */ _, /** @type {number} */ i) => each[i] ?? each.at(-1));
    return { theta: null, activation: Array.isArray(each) ? resized() : each };
  },
  output: (name, old) =>
    old("loss") === "log" && !["sigmoid", "softmax"].includes(name) ? { loss: undefined } : {},
  biases: (kind, old) => {
    const theta = /** @type {number[][][] | null} */ (old("theta"));
    if (kind !== "none" || !theta) return {};
    return { theta: theta.map((matrix) => matrix.map((row) => row.with(0, 0))) };
  },
};

/** Says whether the server took it. @param {Values} values @param {string} [message] */
export function change(values, message) {
  const spec = latestSpec();
  if (values.task) return chooseData({ ...spec.data, task: values.task });
  const old = (/** @type {string} */ name) => valueIn(spec, name);
  const implied = Object.entries(values).map(([name, value]) => CONSEQUENCES[name]?.(value, old));
  const all = Object.assign({}, ...implied, values);
  if (Array.isArray(all.activation) && new Set(all.activation).size <= 1) {
    all.activation = all.activation[0];
  }
  const names = Object.keys(values);
  const changed = names.filter((name) => String(all[name]) !== String(old(name)));
  // No setting can bring back a run that has blown up: its weights are already far too large.
  const [now, [start]] = [frame.peek(), curve.peek()];
  const isLost = now && (now.diverged || hasBlownUp(now.train_loss, start[1]));
  const goesOn = names.every((name) => TUNABLE.includes(name)) && !isLost;
  const accepted = goesOn
    ? edit(withValues({}, values).training ?? {})
    : restart(withValues(spec, all), { message });
  return recordChosen(() => [...chosenNames(), ...changed], accepted);
}

/** @param {string} name @param {string} text */
export function changeText(name, text) {
  try {
    change({ [name]: readSetting(name, text) });
  } catch (error) {
    refuse(/** @type {Error} */ (error));
  }
}

/** Rewrites the hidden layers as a list of {units, activation}. @param {(layers: {units: number, activation: string}[]) => unknown} rewrite */
export function changeLayers(rewrite) {
  const { hidden = [], activation = "tanh" } = latestSpec().network ?? {};
  /** @type {{units: number, activation: string}[]} */
  const layers = hidden.map((/** @type {number} */ units, /** @type {number} */ i) => ({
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
