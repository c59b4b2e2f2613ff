/** What each phase is called, and what happens in it, in symbols and in words. */
import { html } from "../../vendor/lit.js";
import { counted, significant } from "../common/format.js";
import { activationLabel, catalogue } from "../run/catalogue.js";
import { layerNumber, quantity, symbol, usesW } from "../run/notation.js";
import { offered } from "../run/options.js";
import { parsePhase } from "../run/state.js";

/** @import {Frame, Setup} from "../run/types.js" */

/** A phase's label in the strip, and its name in words. @param {string} phase */
export function phaseName(phase) {
  const { kind, layer } = parsePhase(phase);
  const number = layerNumber(layer);
  /** @type {Record<string, () => [unknown, string]>} */
  const names = {
    input: () => [symbol({ base: "x" }), "Input"],
    forward: () => [symbol(quantity("a", layer)), `Forward to layer ${number}`],
    cost: () => [symbol({ base: "J" }), "Cost"],
    backward: () => [symbol(quantity("δ", layer)), `Deltas of layer ${number}`],
    accumulate: () => [symbol({ base: "Δ" }), "Accumulate"],
    gradient: () => [html`∇${symbol({ base: "J" })}`, "Gradient"],
    update: () => [
      usesW() ? html`${symbol({ base: "W" })}, ${symbol({ base: "b" })}` : symbol({ base: "Θ" }),
      "Update",
    ],
    all: () => ["", "The whole step"],
  };
  const [label, title] = names[kind]();
  return { label, title };
}

/** One or two sentences on the frame's phase. @param {Frame} frame @param {Setup} setup */
export function phaseStory(frame, setup) {
  const { kind, layer } = parsePhase(frame.phase);
  const batch = counted(frame.batch_size, "example");
  const { optimizer, reduction } = setup.spec.training;
  const combined = reduction === "sum" ? "summed" : "averaged";
  const penalty = frame.penalty ? ", plus the penalty on the weights" : "";
  /** @type {Record<string, () => string>} */
  const stories = {
    input: () => `This step learns from a batch of ${batch}. The diagram follows one example.`,
    forward: () =>
      `Each neuron weighs the activations before it, adds its bias, and applies ${activationLabel(setup.activations[layer - 2])}.`,
    cost: () =>
      `This example's loss is ${significant(frame.example.loss ?? 0)}. The losses of the batch, ${combined}${penalty}, give the cost J = ${significant(frame.cost ?? 0)}.`,
    backward: () =>
      layer === setup.sizes.length
        ? "An output's delta δ is how fast this example's loss changes with that output's sum z."
        : "The deltas ahead come back through each neuron's weights, then through the slope of its activation.",
    accumulate: () =>
      `For each weight: the delta at its end times the activation at its start, added up over ${batch}.`,
    gradient: () =>
      `Those totals, ${combined} over the batch${penalty}, are the gradient: the slope of the cost for each weight.`,
    update: () =>
      `${catalogue.choices.optimizer[optimizer]} moves each weight against its gradient. The next step starts from the new weights.`,
    all: () =>
      `Activations flow right, deltas flow back left, and every weight is nudged.${offered("step") ? " Press Step to walk through it." : ""}`,
  };
  return stories[kind]();
}

export const WRONG_ON_PURPOSE = "This backward pass is wrong on purpose.";
export const WILL_NOT_ADD_UP =
  "The formulas are the right ones. The results are the faulty code's, so some will not add up.";

/** What the mistakes that are switched on do; empty if there are none. @param {Setup} setup */
export function mistakesMade({ spec }) {
  /** @type {string[]} */
  const ids = spec.training.mistakes ?? [];
  const said = ids.map((id) => catalogue.mistakes[id].does).join(" ");
  return usesW() ? said.replaceAll("Θ", "W") : said;
}
