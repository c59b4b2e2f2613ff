/** The quantities in the server's working: how each is written, what it means, where it is from. */
import { decimal, tick } from "../../common/format.js";
import { entryName, neuronName, quantity } from "../../run/notation.js";
import { options } from "../../run/options.js";

/**
 * @import {Subject} from "../../models.js"
 * @import {Figure, Quantity} from "../../run/types.js"
 * @import {Name} from "../../run/notation.js"
 */

export const MOST_DIGITS = 12;
export const digits = () =>
  Math.min(MOST_DIGITS, Math.max(2, Math.round(Number(options.digits.value)) || 4));

/** A value to the chosen digits, with never fewer than two that count. @param {number} value */
export const printed = (value) =>
  decimal(value, Math.abs(value) < 0.1 ? Math.max(3, digits()) : digits(), 2);

/** @param {Figure} figure */
export const figureText = ({ value, exact }) => (exact ? tick(value) : printed(value));

/** @param {string} base */
const ofNeuron =
  (base) =>
  (/** @type {Quantity} */ { layer = 1, unit }) =>
    quantity(base, layer, unit);
/** @param {string} base */
const ofUnit =
  (base) =>
  (/** @type {Quantity} */ { unit }) => ({
    base,
    sub: typeof unit === "number" ? String(unit + 1) : unit,
  });

/** Each quantity's names, in the order in which they are set, and its meaning. @type {Record<string, [(q: Quantity) => Name | Name[], string]>} */
const QUANTITIES = {
  z: [ofNeuron("z"), "The weighted sum"],
  a: [ofNeuron("a"), "The activation"],
  delta: [ofNeuron("δ"), "The delta: how fast this example's loss changes with the sum z"],
  slope: [() => ({ base: "g′" }), "The slope of the activation function"],
  "g′": [() => ({ base: "g′" }), "The slope of the activation function"],
  y: [ofUnit("y"), "The target"],
  loss: [ofUnit("loss"), "The loss"],
  J: [() => ({ base: "J" }), "The cost of this batch"],
  theta: [entryName, "The weight"],
  next: [(q) => [{ base: "new " }, entryName(q)], "The weight after this update"],
  share: [(q) => [{ base: "∂loss/∂" }, entryName(q)], "This example's share of the gradient"],
  accumulated: [(q) => entryName(q, "Δ"), "Every example's share, added up over the batch"],
  gradient: [
    (q) => [{ base: "∂" }, { base: "J" }, { base: "/∂" }, entryName(q)],
    "The gradient: the slope of the cost",
  ],
  sum: [ofUnit("∑"), "Add up"],
  alpha: [() => ({ base: "α" }), "The learning rate"],
  l2: [() => ({ base: "λ" }), "The strength of the L2 penalty"],
  l1: [() => ({ base: "λ", sub: "1" }), "The strength of the L1 penalty"],
  m: [() => ({ base: "m" }), "The number of training examples"],
  // The letter b is the bias's.
  b: [() => ({ base: "n" }), "The number of examples in this batch"],
  t: [() => ({ base: "t" }), "Which update this is"],
  squares: [
    () => [{ base: "∑" }, { base: "w", sup: "2" }],
    "The squares of all the weights, added up",
  ],
  sizes: [
    () => [{ base: "∑|" }, { base: "w" }, { base: "|" }],
    "The sizes of all the weights, added up",
  ],
};

/**
 * Each optimiser names its own memory, so those names are not in the table.
 * @param {Quantity} q @returns {(typeof QUANTITIES)[string]}
 */
const entryOf = ({ q, memory }) =>
  memory
    ? [ofUnit(q), "What the optimiser remembers of this weight's earlier steps"]
    : (QUANTITIES[q] ?? [ofUnit(q), ""]);

/** @param {Quantity} q */
export const namesOf = (q) => [entryOf(q)[0](q)].flat();

/** The neuron or weight whose working gives a quantity. @param {Quantity} q @returns {Subject | null} */
export function originOf({ layer, unit, column }) {
  if (!layer || typeof unit !== "number" || typeof column === "string") return null;
  return { kind: column === undefined ? "neuron" : "weight", layer, unit, column: column ?? 0 };
}

/** @param {Subject} thing */
export function subjectName(thing) {
  if (thing.kind === "cost") return "the cost";
  if (thing.kind === "neuron") return neuronName(thing);
  if (!thing.column) return `the bias of ${neuronName(thing)}`;
  return `weight ${thing.column} of ${neuronName(thing)}`;
}

/** @param {Quantity} q */
export function meaningOf(q) {
  const origin = originOf(q);
  const what = q.q === "theta" && q.column === 0 ? "The bias" : entryOf(q)[1];
  const where = origin ? ` (${q.q === "theta" ? "into" : "at"} ${neuronName(origin)})` : "";
  return `${what}${where}${q.example === undefined ? "" : `, for example ${q.example + 1}`}`;
}
