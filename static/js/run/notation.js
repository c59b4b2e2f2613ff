/** The names of layers and quantities. Layers are passed as the server counts them: the input is 1. */
import { html, mathml, nothing } from "../../vendor/lit.js";

/** @typedef {{base: string, sup?: string, sub?: string}} Name */

/** The number that the page shows for a layer. @param {number} layer */
export const layerNumber = (layer) => layer;

/** @param {number} number */
const bracketed = (number) => `(${number})`;

/** A layer's z, a or δ, or one unit's. @param {string} base @param {number} layer @param {number | string} [unit] @returns {Name} */
export function quantity(base, layer, unit) {
  const sub = typeof unit === "number" ? String(unit + 1) : unit;
  return { base, sup: bracketed(layerNumber(layer)), sub };
}

/** The matrix that feeds a layer, or a matrix of its shape. @param {number} layer @returns {Name} */
export const matrixInto = (layer, base = "Θ") => ({ base, sup: bracketed(layer - 1) });

/** @param {number} layer @param {number} layers */
export function layerTitle(layer, layers) {
  const role = layer === 1 ? "Input" : layer === layers ? "Output" : "Hidden";
  return { role, number: `layer ${layerNumber(layer)}` };
}

/** @param {string} text */
const script = (text) =>
  mathml`<mrow>${(text.match(/[a-z]|[^a-z]+/gi) ?? []).map((part) =>
    /[a-z]/i.test(part) ? mathml`<mi>${part}</mi>` : mathml`<mn>${part}</mn>`,
  )}</mrow>`;

/** A name as mathematics. @param {Name} name */
export function symbol({ base, sup, sub }) {
  const upright = /^[ΘΔΣ∇]/.test(base) ? "normal" : nothing;
  const letter = mathml`<mi mathvariant=${upright}>${base}</mi>`;
  if (sup && sub)
    return html`<math><msubsup>${letter}${script(sub)}${script(sup)}</msubsup></math>`;
  if (sup) return html`<math><msup>${letter}${script(sup)}</msup></math>`;
  if (sub) return html`<math><msub>${letter}${script(sub)}</msub></math>`;
  return html`<math>${letter}</math>`;
}
