/** Asks for what a file of weights does not say, and then starts from them. */
import { html, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { dialogById, messageOf, show } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { post } from "../../common/http.js";
import { takeComplaint } from "../../common/toast.js";
import { copyPrevious, dialogActions, faultLine, labelled, select } from "../../common/widgets.js";
import { catalogue } from "../../run/catalogue.js";
import { change } from "../../run/changes.js";
import { layerNumber } from "../../run/notation.js";
import { latestSpec } from "../../run/session.js";
import { setup } from "../../run/state.js";
import { scalingKind, scalingOf, scalingQuestion } from "./scaling.js";
import { findWeights, ORIENTATIONS, sizesOf } from "./weights-file.js";

/**
 * @import {Setup} from "../../run/types.js"
 * @import {Answer} from "./scaling.js"
 * @import {Found, Reading} from "./weights-file.js"
 * @typedef {Found & {file: File, asTable: (() => void) | null, reading?: Reading, hidden: string[],
 *   output: string, inputs: Answer, targets: Answer, fault: string, busy: boolean}} Loading
 */

const MOST_LISTED = 10;
const dialog = dialogById("weights");
const loading = signal(/** @type {Loading | null} */ (null));
/** The file that was opened last, so that a slow answer about an earlier one is dropped. @type {File | null} */
let wanted = null;

/** @param {Partial<Loading>} changes */
function update(changes) {
  loading.value = loading.value && { ...loading.value, fault: "", ...changes };
}

/** Many models have an output for each of two classes, where the lab has one. @param {Reading} reading @param {Setup} data */
const hasTwoForOne = (reading, data) => data.task === "binary" && sizesOf(reading).at(-1) === 2;

/** @param {Reading} reading @param {Setup} data */
function fits(reading, data) {
  const sizes = sizesOf(reading);
  const outputsFit = sizes.at(-1) === data.sizes.at(-1) || hasTwoForOne(reading, data);
  return sizes[0] === data.sizes[0] && outputsFit;
}

/** An x and a y that were saved with no names have the shapes of one layer. @param {Found} found */
function looksLikeTable({ holdsNone, readings: [first] }) {
  const data = setup.peek();
  const isOneLayer = first?.naming === "unnamed" && first.theta.length === 1;
  return holdsNone || (isOneLayer && !(data && fits(first, data)));
}

/** @param {File} file @param {(() => void) | null} asTable opens it as a table, if its format can hold one */
export async function openWeights(file, asTable) {
  wanted = file;
  const found = await findWeights(file);
  if (wanted !== file) return;
  if (asTable && looksLikeTable(found)) {
    dialog.close();
    return asTable();
  }
  const { readings } = found;
  // Nothing is picked that only the person can know: a wrong guess would go unnoticed.
  const reading = readings.length === 1 ? readings[0] : undefined;
  const hidden = readings[0]?.theta.slice(1).map(() => "") ?? [];
  const unanswered = { kind: "", mean: "", spread: "" };
  const answers = { reading, hidden, output: "", inputs: unanswered, targets: unanswered };
  loading.value = { ...found, ...answers, file, asTable, fault: "", busy: false };
  dialog.showModal();
}

/** The answers so far, with what the data on screen suggests for the rest. @param {Loading} now @param {Setup} data */
function answersOf(now, data) {
  const isOwn = now.readings[0].naming === "theta";
  const usual = hasTwoForOne(now.reading ?? now.readings[0], data) ? "softmax" : undefined;
  const output = now.output || usual || data.spec.network.output;
  const asksTargets = data.task === "regression" && output === "linear";
  const inputs = { ...now.inputs, kind: scalingKind(now.inputs, data, isOwn) };
  const unasked = isOwn ? "lab" : "none";
  const kind = asksTargets ? scalingKind(now.targets, data, isOwn) : unasked;
  return { output, inputs, targets: { ...now.targets, kind }, asksTargets };
}

/** @param {Loading} now @param {Reading} reading @param {Setup} data */
function fitToData(now, { theta }, data) {
  const { output, inputs, targets } = answersOf(now, data);
  return post("api/imports/weights/fit", {
    spec: { data: data.spec.data, network: { theta, output }, training: { batch_size: 1 } },
    inputs: scalingOf(inputs, data, "inputs"),
    targets: scalingOf(targets, data, "targets"),
  });
}

/** @param {number[][][]} theta @param {string[]} hidden @param {string} output */
function startFrom(theta, hidden, output) {
  const { activation, biases } = latestSpec().network ?? {};
  const hasBiases = theta.some((matrix) => matrix.some(([bias]) => bias));
  const values = {
    theta,
    hidden: theta.slice(0, -1).map((matrix) => matrix.length),
    activation: hidden.length ? hidden : [activation].flat()[0],
    output,
    biases: biases === "none" && hasBiases ? "trained" : biases,
  };
  return change(values, "Loaded the weights.");
}

/** @param {Loading} now @param {Reading} reading @param {Setup} data */
async function load(now, reading, data) {
  const isCurrent = () => dialog.open && loading.peek()?.readings === now.readings;
  update({ busy: true });
  try {
    const { theta, output } = await fitToData(now, reading, data);
    if (!isCurrent()) return;
    if (JSON.stringify(latestSpec().data) !== JSON.stringify(data.spec.data))
      throw new Error("The data has just changed. Check the answers, and load them again.");
    if (!(await startFrom(theta, now.hidden, output))) throw new Error(takeComplaint());
    if (isCurrent()) dialog.close();
  } catch (error) {
    if (isCurrent()) update({ fault: messageOf(error), busy: false });
  }
}

/** @param {Loading} now @param {number} index */
function activationChooser(now, index) {
  const label = `Activation of layer ${layerNumber(index + 2)}`;
  const choices = { ...(!now.hidden[index] && { "": "Choose…" }), ...catalogue.choices.activation };
  // Most networks have one kind throughout, so a choice also fills the layers that have none yet.
  const choose = (/** @type {string} */ kind) =>
    update({ hidden: now.hidden.map((old, i) => (i === index || !old ? kind : old)) });
  return labelled(label, select(label, choices, now.hidden[index], choose));
}

/** @param {Loading} now */
function orientationChooser({ readings, reading }) {
  if (readings.length < 2) return nothing;
  const label = "Which way round the matrices are";
  const choices = { ...(!reading && { "": "Choose…" }), ...ORIENTATIONS };
  const choose = (/** @type {string} */ way) =>
    update({ reading: readings.find(({ orientation }) => orientation === way) });
  return html`<div class="options scaling">${labelled(label, select(label, choices, reading?.orientation ?? "", choose))}</div>`;
}

/** @param {string[]} names */
const listed = (names) =>
  names.slice(0, MOST_LISTED).join(", ") + (names.length > MOST_LISTED ? ", …" : "");

/** What was taken for granted, so that the person can see if it is not so. @param {Reading} reading @param {Setup} data */
function notes(reading, data) {
  const isForeign = reading.naming !== "theta";
  const hasClasses = data.task !== "regression";
  const lines = [
    reading.naming === "named" && `The layers, in order: ${listed(reading.layers)}.`,
    reading.unused.length && `Not used: ${listed(reading.unused)}.`,
    "They will run on the data that is open now.",
    isForeign && data.inputs.length && `Its inputs, in order: ${listed(data.inputs)}.`,
    isForeign && hasClasses && `Its classes, in order: ${listed(data.outputs)}.`,
    isForeign && hasClasses && "If the model ends in logits, its output is sigmoid or softmax.",
    hasTwoForOne(reading, data) &&
      "A softmax over two classes becomes one sigmoid, with the same probabilities.",
  ];
  return html`<ul class="notes">${lines.filter(Boolean).map((line) => html`<li>${line}</li>`)}</ul>`;
}

/** @param {number[]} sizes */
const ends = (sizes) => `${counted(sizes[0], "input")} and ${counted(sizes.at(-1) ?? 0, "output")}`;

/** @param {Loading} now @param {Setup} data */
function questions(now, data) {
  const { reading, readings } = now;
  const unfit = (reading ? [reading] : readings).every((each) => !fits(each, data));
  if (unfit) {
    const fault = `This network has ${ends(sizesOf(reading ?? readings[0]))}, but the data that is open has ${ends(data.sizes)}. Choose or upload the data that it was trained on, and open the file again.`;
    return [reading ? orientationChooser(now) : nothing, faultLine(fault)];
  }
  const answers = answersOf(now, data);
  /** @param {"inputs" | "targets"} what */
  const scaling = (what) =>
    scalingQuestion(what, answers[what], data, (changes) =>
      update({ [what]: { ...now[what], ...changes } }),
    );
  const chooseOutput = (/** @type {string} */ output) => update({ output });
  return html`<p>The file holds only the weights. How were they trained?</p>
    ${orientationChooser(now)}
    <div class="options">
      ${now.hidden.map((_, index) => activationChooser(now, index))}
      ${labelled("Output", select("Output", catalogue.choices.output, answers.output, chooseOutput))}
    </div>
    ${scaling("inputs")}${answers.asksTargets ? scaling("targets") : nothing}
    ${notes(reading ?? readings[0], data)}${faultLine(now.fault)}`;
}

/** @param {Loading} now @param {Setup} data */
function loadButton(now, data) {
  const { reading, hidden, busy } = now;
  const { inputs, targets } = answersOf(now, data);
  const isReady =
    reading && fits(reading, data) && [...hidden, inputs.kind, targets.kind].every(Boolean);
  return html`<button class="button primary" ?disabled=${busy || !isReady} @click=${() => reading && load(now, reading, data)}>Load the weights</button>`;
}

/** @param {Loading} now */
function refusalView({ refusal, code }) {
  const sentence = `${refusal[0].toUpperCase()}${refusal.slice(1).replace(/\.?$/, ".")}`;
  if (!code) return faultLine(sentence);
  return html`<p>${sentence}</p>
    <div class="copy"><textarea readonly rows="5" aria-label="Python that converts it" .value=${code}></textarea><button class="button" @click=${copyPrevious}>Copy</button></div>
    <p>Run it in Python, and open weights.npz here.</p>`;
}

/** @param {Reading} reading */
const isOnlyWeights = ({ theta, unused }) => theta.length > 1 && !unused.length;

function view() {
  const now = loading.value;
  const data = now && setup.value;
  if (!now || !data) return nothing;
  const { file, reading, readings, asTable } = now;
  const toTable = () => {
    dialog.close();
    asTable?.();
  };
  const mayBeTable = asTable && !now.code && !readings.some(isOnlyWeights);
  const other = mayBeTable
    ? html`<button class="button" @click=${toTable}>Read it as a table</button>`
    : nothing;
  return html`<div class="stack" aria-busy=${now.busy}>
    <h2>${file.name} ${reading ? html`<span class="aside">a ${sizesOf(reading).join("-")} network</span>` : nothing}</h2>
    ${readings.length ? questions(now, data) : refusalView(now)}
    ${readings.length ? dialogActions(other, loadButton(now, data)) : dialogActions(other, nothing, "Close")}
  </div>`;
}

show("weights", view);
dialog.addEventListener("close", () => {
  // The event comes a moment later, when another file may have opened it again.
  if (!dialog.open) loading.value = null;
});
