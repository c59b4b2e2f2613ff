/** The names of layers and quantities. Layers are passed as the server counts them: the input is 1. */
import { html, mathml, nothing } from "../../vendor/lit.js";
import { computed } from "../../vendor/signals.js";
import { preferredNotation } from "../common/preferences.js";
import { activity, borrowed, options } from "./options.js";
import { classroom } from "./socket.js";

/**
 * @typedef {{base: string, sup?: string, sub?: string}} Name
 * @typedef {import("./types.js").Quantity} Quantity
 */

/** The notation of a lesson that is written in only one, or else the class's, if there is either. */
export const imposedNotation = computed(
  () => activity.value.lesson_notation || classroom.value?.notation || "",
);

/** That of this page's own run. The option is empty unless a link or a file has named one. */
export const ownNotation = computed(() => {
  const name = imposedNotation.value || options.notation.own.value || preferredNotation.value;
  return /** @type {"theta" | "wb"} */ (name === "theta" ? name : "wb");
});

/** With W and b the input is x and the first hidden layer is 1; with Θ the input is layer 1. */
export const usesW = () => (borrowed.value?.notation ?? ownNotation.value) === "wb";

/** @param {string} name */
export function chooseNotation(name) {
  preferredNotation.value = name;
  options.notation.value = "";
}

/** The number that the page shows for a layer. @param {number} layer */
export const layerNumber = (layer) => layer - Number(usesW());

/** @param {number} number */
const bracketed = (number) => (usesW() ? `[${number}]` : `(${number})`);

/** Units count from 1 on the page. @param {number | string | undefined} unit */
const index = (unit) => (typeof unit === "number" ? String(unit + 1) : unit);

/** A layer's z, a or δ, or one unit's. @param {string} base @param {number} layer @param {number | string} [unit] @returns {Name} */
export function quantity(base, layer, unit) {
  if (layer === 1 && usesW()) return { base: "x", sub: index(unit) };
  return { base, sup: bracketed(layerNumber(layer)), sub: index(unit) };
}

/** The matrix that feeds a layer; both notations give it the same number. @param {number} layer @returns {Name} */
export const matrixInto = (layer, base = usesW() ? "W" : "Θ") => ({
  base,
  sup: bracketed(layer - 1),
});

/** One weight or bias, or its entry in another matrix of that shape. @param {Quantity} where @param {string} [base] @returns {Name} */
export function entryName({ layer = 2, unit, column }, base) {
  if (usesW() && column === 0) return { ...matrixInto(layer, `${base ?? ""}b`), sub: index(unit) };
  return { ...matrixInto(layer, base), sub: `${index(unit)},${column}` };
}

/** "neuron 2 of layer 3", or an input. @param {{layer: number, unit: number}} neuron */
export const neuronName = ({ layer, unit }) =>
  layer === 1 ? `input ${unit + 1}` : `neuron ${unit + 1} of layer ${layerNumber(layer)}`;

/** @param {number} layer @param {number} layers */
export function layerTitle(layer, layers) {
  const role = layer === 1 ? "Input" : layer === layers ? "Output" : "Hidden";
  return { role, number: layerNumber(layer) ? `layer ${layerNumber(layer)}` : "x" };
}

/** @param {string} text */
const script = (text) =>
  mathml`<mrow>${(text.match(/[a-z]+|[^a-z]+/gi) ?? []).map((part) =>
    /[a-z]/i.test(part) ? mathml`<mi>${part}</mi>` : mathml`<mn>${part}</mn>`,
  )}</mrow>`;

/** A name as mathematics. @param {Name} name */
export function symbol({ base, sup, sub }) {
  const upright = /^[ΘΔΣ∑∇]/.test(base) ? "normal" : nothing;
  const letter = mathml`<mi mathvariant=${upright}>${base}</mi>`;
  if (sup && sub)
    return html`<math><msubsup>${letter}${script(sub)}${script(sup)}</msubsup></math>`;
  if (sup) return html`<math><msup>${letter}${script(sup)}</msup></math>`;
  if (sub) return html`<math><msub>${letter}${script(sub)}</msub></math>`;
  return html`<math>${letter}</math>`;
}

/** A reply of the server's, which has its texts for W and b under `wb`. @template {{wb?: object}} T @param {T} reply @returns {T} */
export const inOwnNotation = (reply) =>
  ownNotation.value === "wb" ? { ...reply, ...reply.wb } : reply;
