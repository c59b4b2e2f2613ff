/** How the run is shown and paced. None of it changes a number. */
import { signal } from "../../vendor/signals.js";

/** The options that a link carries, as the text that it carries. */
export const DEFAULT_OPTIONS = {
  pace: "30",
  unit: "phase",
  last_epoch: "",
  edges: "theta",
  hard: "",
  log: "",
  axes: "",
  hide: "",
};

/** @typedef {keyof typeof DEFAULT_OPTIONS} OptionName */

/** @type {Record<string, {value: string, peek(): string}>} */
export const options = Object.fromEntries(
  Object.entries(DEFAULT_OPTIONS).map(([name, text]) => [name, signal(text)]),
);

/** A function that sets an option; true is "1" and false is empty. @param {OptionName} name */
export const setOption = (name) => (/** @type {string | boolean} */ value) => {
  options[name].value = typeof value === "string" ? value : value ? "1" : "";
};

/** Whether the link leaves that control on the page. @param {string} name */
export const offered = (name) => !options.hide.value.split(",").includes(name);

/** The example that the diagram follows; null is the first of each batch. */
export const followed = signal(/** @type {number | null} */ (null));
/** The neuron under the pointer or the keyboard's focus. */
export const hovered = signal(/** @type {import("./types.js").Neuron | null} */ (null));
