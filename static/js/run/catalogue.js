/** What the server offers, as it wrote it into the page. */
import { byId } from "../common/dom.js";

/**
 * @typedef {object} DataSet
 * @property {string} label
 * @property {string} about
 * @property {string} task
 * @property {Record<string, string>} features
 * @property {number | null} rows
 * @property {Record<string, unknown>} defaults
 * @property {number[][]} thumbnail
 */

/**
 * @type {{
 *   choices: Record<string, Record<string, string>>,
 *   rules: import("../models.js").Rules,
 *   default_activation: string,
 *   data: Record<string, DataSet>,
 *   mistakes: Record<string, {label: string, does: string}>,
 *   presets: Record<string, import("../models.js").Preset>,
 *   limits: import("../models.js").Limits,
 * }}
 */
export const catalogue = JSON.parse(byId("catalogue").textContent ?? "");

/** The built-in set that the data names, if it names one. @param {import("../models.js").Data} [data] @returns {DataSet | undefined} */
export const builtInSet = (data) => catalogue.data[data?.builtin ?? ""];

/** @param {string} name */
export const activationLabel = (name) =>
  catalogue.choices.activation[name] ?? catalogue.choices.output[name];
