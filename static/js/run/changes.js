/** What changing a setting does: to the run, and to the settings that depend on it. */
import { catalogue } from "./catalogue.js";
import { FIELDS, readSetting, valueIn, withValues } from "./fields.js";
import { edit, latestSpec, refuse, restart } from "./session.js";
import { setup } from "./state.js";

/** @typedef {Record<string, unknown>} Values */

/** These change in the middle of a run. Any other starts it over. */
const TUNABLE = ["rate", "batch", "l2", "l1"];

/** Settings that must give way to a change, by the name of what changed. @type {Record<string, (value: any, old: (name: string) => any) => Values>} */
const CONSEQUENCES = {
  inputs: () => ({ theta: null }),
  task: () => ({ theta: null, output: undefined, loss: undefined, rate: undefined }),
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

/** @param {Values} values */
export function change(values) {
  const spec = latestSpec();
  if (Object.keys(values).every((name) => TUNABLE.includes(name))) {
    return edit(withValues({}, values).training ?? {});
  }
  const old = (/** @type {string} */ name) => valueIn(spec, name);
  const implied = Object.entries(values).map(([name, value]) => CONSEQUENCES[name]?.(value, old));
  const all = Object.assign({}, ...implied, values);
  if (Array.isArray(all.activation) && new Set(all.activation).size <= 1) {
    all.activation = all.activation[0];
  }
  return restart(withValues(spec, all));
}

/** @param {string} name @param {string} text */
export function changeText(name, text) {
  try {
    change({ [name]: readSetting(name, text) });
  } catch (error) {
    refuse(/** @type {Error} */ (error));
  }
}

/** Keeps the learner's choices, apart from those that suited only the old data. @param {Record<string, unknown>} data */
export function chooseData(data) {
  const spec = latestSpec();
  const [from, to] = [catalogue.data[spec.data?.builtin], catalogue.data[String(data.builtin)]];
  /** @type {Values} */
  const unset = { theta: undefined };
  if (!from || !to || setup.peek()?.task !== to.task) {
    Object.assign(unset, { output: undefined, loss: undefined, rate: undefined });
  }
  const suited = Object.keys({ ...(from?.defaults ?? { batch_size: 0 }), ...to?.defaults });
  for (const [name, { path }] of Object.entries(FIELDS)) {
    if (suited.includes(path.split(".")[1])) unset[name] = undefined;
  }
  const alike = from && to && !from.rows && !to.rows;
  const sameInputs =
    alike && String(Object.keys(from.features)) === String(Object.keys(to.features));
  const kept = alike
    ? { ...spec.data, features: sameInputs ? spec.data?.features : undefined }
    : {};
  return restart({ ...withValues(spec, unset), data: { ...kept, ...data } });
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
