/** The choices that say what a learner's code supports. */
import { html, nothing } from "../../vendor/lit.js";
import { byId } from "../common/dom.js";
import { lossSuitsOutput } from "../common/rules.js";
import { typedCount } from "../common/typed-number.js";
import { segmented, select, textBox } from "../common/widgets.js";
import { chooseLayout, state } from "./state.js";

const { source, request, layout, handoutFault } = state;
const choices = JSON.parse(byId("choices").textContent ?? "");
/** @type {import("../models.js").Rules} */
const rules = choices.rules;
const COUNTS = { 1: "1", 2: "2", 3: "3", 4: "4" };
const LAYOUTS = {
  columns: "W and b, examples in columns",
  rows: "W and b, examples in rows (X @ W)",
  torch: "W and b, as in PyTorch (X @ W.T)",
  theta: "Θ, bias inside",
};
const SOURCES = { handout: "Give me a problem", own: "I have my own" };

/** Moves whatever would no longer make sense along with the change. @param {Partial<typeof request.value>} changes */
function change(changes) {
  const next = { ...request.value, ...changes };
  if (rules.joint_outputs.includes(next.output) && next.outputs === 1) {
    Object.assign(next, changes.output ? { outputs: 3 } : { output: "sigmoid" });
  }
  if (!lossSuitsOutput(rules, next.loss, next.output)) {
    Object.assign(next, changes.loss ? { output: "sigmoid" } : { loss: "half_squared" });
  }
  request.value = next;
}

/** Keeps the depth and the outputs, and picks sizes that make neither W nor Θ square. */
export function avoidSquares() {
  const sizes = [request.value.outputs];
  while (sizes.length < request.value.hidden.length + 2) {
    sizes.unshift([2, 3].includes(sizes[0]) ? sizes[0] + 1 : 2);
  }
  change({ inputs: sizes[0], hidden: sizes.slice(1, -1) });
  source.value = "handout";
}

/** @param {string} text */
function enterHidden(text) {
  const sizes = text.split(/[\s,-]+/).filter(Boolean);
  try {
    change({ hidden: sizes.map(typedCount) });
  } catch {
    handoutFault.value = "Give the hidden layers as numbers of units, such as 3, 3.";
  }
}

/** @param {string} label @param {unknown} input */
const field = (label, input) => html`<label><span>${label}</span>${input}</label>`;

/** @param {Parameters<typeof select>} settings */
const choice = (...settings) => field(settings[0], select(...settings));

function problemFields() {
  const now = request.value;
  return [
    choice("Inputs", COUNTS, String(now.inputs), (count) => change({ inputs: Number(count) })),
    field(
      "Hidden layer sizes",
      textBox("Hidden layer sizes", now.hidden.join(", "), enterHidden, { placeholder: "none" }),
    ),
    choice("Activation", choices.activation, now.activation, (activation) =>
      change({ activation }),
    ),
    choice("Outputs", COUNTS, String(now.outputs), (count) => change({ outputs: Number(count) })),
    choice("Output activation", choices.output, now.output, (output) => change({ output })),
    choice("Loss", choices.loss, now.loss, (loss) => change({ loss })),
    choice("Penalty", { false: "None", true: "L2" }, String(now.penalty), (on) =>
      change({ penalty: on === "true" }),
    ),
    choice("Examples", { false: "One", true: "A batch" }, String(now.batch), (on) =>
      change({ batch: on === "true" }),
    ),
    choice("Biases", { trained: "Yes", none: "None" }, now.biases, (biases) => change({ biases })),
  ];
}

export const supportsView = () =>
  html`${segmented("Problem", SOURCES, source.value, (chosen) => {
    source.value = chosen;
  })}
  <div class="supports">
    ${source.value === "handout" ? problemFields() : nothing}
    ${choice("Notation", LAYOUTS, layout.value, chooseLayout)}
  </div>`;
