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
 *
 * @typedef {{label: string, about: string, group: string, options: Record<string, string>, spec: import("./types.js").Spec}} Preset
 *
 * @type {{
 *   choices: Record<string, Record<string, string>>,
 *   data: Record<string, DataSet>,
 *   mistakes: Record<string, {label: string, does: string}>,
 *   presets: Record<string, Preset>,
 *   limits: Record<string, number>,
 * }}
 */
export const catalogue = JSON.parse(byId("catalogue").textContent ?? "");

/** @param {string} name */
export const activationLabel = (name) =>
  catalogue.choices.activation[name] ?? catalogue.choices.output[name];
