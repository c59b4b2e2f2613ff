/** The settings of a spec: where each is kept, what it is called, and how it is written as text. */
import { labels } from "../common/refusal.js";
import { typedCount, typedNumber } from "../common/typed-number.js";
import { catalogue } from "./catalogue.js";

/**
 * @typedef {import("../models.js").Spec} Spec
 * @typedef {{read: (text: string) => unknown, write: (value: any) => string}} Codec
 * @typedef {{path: string, label: string, tip?: string, codec: Codec, choices?: Record<string, string>}} Field
 */

/** @param {string} text */
const words = (text) => text.split(/[\s,;]+/).filter(Boolean);

/** @param {string} text */
function batchSize(text) {
  if (/^\s*(full|all)\s*$/i.test(text)) return "full";
  if (!/\d/.test(text)) throw new Error("give a number of examples, or “full” for all of them");
  return typedCount(text);
}

/** @type {Record<string, Codec>} */
const AS = {
  word: { read: String, write: String },
  number: { read: typedNumber, write: String },
  count: { read: typedCount, write: String },
  flag: { read: (text) => text === "1", write: (on) => (on ? "1" : "0") },
  json: { read: JSON.parse, write: JSON.stringify },
  names: {
    read: (text) => (text.startsWith("[") ? JSON.parse(text) : text.split(",").filter(Boolean)),
    write: (names) => (/[,[]/.test(names.join("")) ? JSON.stringify(names) : String(names)),
  },
  layers: {
    read: (text) =>
      text.trim() === "none" ? [] : words(text.replaceAll(/(?<=\d)-/g, " ")).map(typedCount),
    write: (sizes) => sizes.join(",") || "none",
  },
  oneOrEach: { read: (text) => (text.includes(",") ? words(text) : text), write: String },
  batch: {
    read: batchSize,
    write: String,
  },
};

/** @param {string} path @param {string} label @param {Codec} codec @returns {Field} */
const typed = (path, label, codec, tip = "") => ({ path, label, codec, tip });

/** @param {string} path @param {string} label @param {Record<string, string>} choices @param {string} tip @returns {Field} */
const chosen = (path, label, choices, tip) => ({ path, label, codec: AS.word, choices, tip });

const { choices } = catalogue;

/** The settings, by the name that each has in the address. @type {Record<string, Field>} */
export const FIELDS = {
  data: typed("data.builtin", "Set", AS.word, "The examples to learn from."),
  upload: typed("data.upload", "Table", AS.word),
  target: typed("data.target", "Target", AS.word, "The column that the network learns to predict."),
  task: chosen(
    "data.task",
    "Predict",
    choices.task,
    "Whether the target's values are names of classes, or amounts.",
  ),
  size: typed("data.size", "Examples", AS.count, "How many, test examples included."),
  noise: typed("data.noise", "Noise", AS.number, "Random jitter, from 0 (none) to 1."),
  test: typed(
    "data.test_fraction",
    "Test share",
    AS.number,
    "The share of examples, from 0 to 1, that is kept out of training to judge the network by.",
  ),
  inputs: typed(
    "data.features",
    "Inputs",
    AS.names,
    "What the network is told about each example.",
  ),
  data_seed: typed(
    "data.seed",
    "Data seed",
    AS.count,
    "Fixes the points, and which are for testing.",
  ),
  x: typed("data.x", "Inputs x", AS.json),
  y: typed("data.y", "Targets y", AS.json),
  standardise: typed(
    "data.standardise",
    "Standardise",
    AS.flag,
    "Shift and scale each column to a mean of 0 and a spread of 1.",
  ),
  scale_fractions: typed("data.scale_fractions", "Scaling of the targets", AS.flag),
  shuffle: typed(
    "data.shuffle",
    "Shuffle",
    AS.flag,
    "Take the examples in a new order in each epoch.",
  ),
  hidden: typed(
    "network.hidden",
    "Hidden layers",
    AS.layers,
    "The neurons in each hidden layer, such as 4,4; or none.",
  ),
  activation: {
    ...chosen(
      "network.activation",
      "Activation",
      choices.activation,
      "The function g that turns a hidden neuron's sum z into its activation a.",
    ),
    codec: AS.oneOrEach,
  },
  output: chosen("network.output", "Output", choices.output, "The activation of the last layer."),
  init: chosen(
    "network.init",
    "Initial weights",
    choices.init,
    "How the starting weights are drawn.",
  ),
  init_scale: typed(
    "network.init_scale",
    "Weight scale",
    AS.number,
    "Multiplies every starting weight.",
  ),
  biases: chosen(
    "network.biases",
    "Biases",
    choices.biases,
    "Frozen biases are used but never updated; with none, they are held at 0.",
  ),
  theta: typed("network.theta", "Weights", AS.json),
  seed: typed("seed", "Seed", AS.count, "Fixes the starting weights and the shuffling."),
  loss: chosen("training.loss", "Loss", choices.loss, "How one example's error is measured."),
  optimizer: chosen(
    "training.optimizer",
    "Optimiser",
    choices.optimizer,
    "The rule that turns a gradient into an update.",
  ),
  rate: typed(
    "training.learning_rate",
    "Learning rate α",
    AS.number,
    "How far each update moves against the gradient.",
  ),
  batch: typed(
    "training.batch_size",
    "Batch size",
    AS.batch,
    "How many examples go into one update: a number, or full.",
  ),
  l2: typed(
    "training.l2",
    "L2 penalty λ",
    AS.number,
    "Adds λ/2m times the sum of the squared weights to the cost; m is the number of training examples.",
  ),
  l1: typed(
    "training.l1",
    "L1 penalty λ₁",
    AS.number,
    "Adds λ₁/m times the sum of the weights' sizes to the cost.",
  ),
  mistakes: typed(
    "training.mistakes",
    "Mistake",
    AS.names,
    "Puts a common bug into the backward pass, and trains it beside the correct run.",
  ),
  reduction: chosen(
    "training.reduction",
    "Batch cost",
    choices.reduction,
    "Whether a batch's cost and gradient are averaged or summed over its examples.",
  ),
  precision: chosen(
    "training.precision",
    "Precision",
    choices.precision,
    "float32 is faster on large networks and keeps about 7 digits.",
  ),
};

/** @param {Partial<Record<keyof Spec, unknown>>} spec a spec, or some of its sections @param {string} name */
export const valueIn = (spec, name) =>
  FIELDS[name].path.split(".").reduce((part, key) => part?.[key], /** @type {any} */ (spec));

/** How many numbers were typed, drawn or loaded into a spec. @param {Spec} spec */
export function countNumbers({ data, network }) {
  /** @type {number[][][]} */
  const matrices = [data?.x ?? [], data?.y ?? [], ...(network?.theta ?? [])];
  return matrices.reduce((sum, rows) => sum + rows.length * (rows[0]?.length ?? 0), 0);
}

/** A copy with those settings changed; undefined hands one back to the server's default. @param {Spec} spec @param {Record<string, unknown>} values */
export function withValues(spec, values) {
  const copy = /** @type {Record<string, any>} */ ({ ...spec });
  for (const [name, value] of Object.entries(values)) {
    const [section, key] = FIELDS[name].path.split(".");
    copy[section] = key ? { ...copy[section], [key]: value } : value;
  }
  return /** @type {Spec} */ (copy);
}

/** Throws, naming the setting, if the text cannot be read. @param {string} name @param {string} text */
export function readSetting(name, text) {
  try {
    return FIELDS[name].codec.read(text);
  } catch (error) {
    throw new Error(`${FIELDS[name].label}: ${/** @type {Error} */ (error).message}`);
  }
}

// A change to a running run names its setting with no section.
for (const { path, label } of Object.values(FIELDS)) {
  labels[path] = label;
  labels[path.split(".")[1] ?? path] ??= label;
}
