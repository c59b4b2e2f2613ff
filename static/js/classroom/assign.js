/** Setting a lesson, a gradient or a challenge. */
import { html } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { byId } from "../common/dom.js";
import { typedCount, typedNumber } from "../common/typed-number.js";
import { segmented } from "../common/widgets.js";
import { field } from "./forms.js";
import { openSheet } from "./sheet.js";
import { change } from "./wall.js";

/** @typedef {Record<string, string>} Fields */

/** @type {Record<string, Fields>} */
const choices = JSON.parse(byId("choices").textContent ?? "");

/** @param {string} label @param {string} name @param {Fields} options */
const choice = (label, name, options, usual = "") =>
  field(
    label,
    html`<select name=${name} aria-label=${label}>${Object.entries(options).map(
      ([value, text]) => html`<option value=${value} ?selected=${value === usual}>${text}</option>`,
    )}</select>`,
  );

/** @param {string} label @param {string} name @param {number} usual */
const count = (label, name, usual) =>
  field(label, html`<input name=${name} inputmode="numeric" required value=${usual} />`);

/** The field is in per cent, whether or not the sign is typed. @param {string} text */
function typedShare(text) {
  const percent = typedNumber(text.replace(/%\s*$/, ""));
  if (percent < 1 || percent > 100) throw new Error("give an accuracy from 1 to 100%");
  return Number(`${percent}e-2`);
}

/** @param {string} label @param {string} name */
const tickBox = (label, name) =>
  html`<label class="check"><input type="checkbox" name=${name} />${label}</label>`;

/** @type {Record<string, {about: string, form: () => unknown, read: (fields: Fields) => object}>} */
const KINDS = {
  lesson: {
    about: "Students work through a lesson in the lab, each with their own numbers.",
    form: () => choice("Which lesson", "lesson", choices.lessons),
    read: ({ lesson }) => ({ lesson }),
  },
  gradient: {
    about:
      "Each student gets a small network of their own, and hands in its gradient. Their mistakes are named.",
    form: () => html`<div class="entries">
        ${count("Inputs", "inputs", 2)}
        ${field("Hidden layers' sizes", html`<input name="hidden" value="2" pattern="[0-9, ]*" title="Their sizes, such as 3, 2" />`)}
        ${count("Outputs", "outputs", 1)}
        ${choice("Hidden activation", "activation", choices.activation, "sigmoid")}
        ${choice("Output activation", "output", choices.output, "sigmoid")}
        ${choice("Loss", "loss", choices.loss, "log")}
      </div>
      <div>${tickBox("Several examples", "batch")}${tickBox("An L2 penalty", "penalty")}${tickBox("No biases", "unbiased")}</div>`,
    read: ({ inputs, hidden, outputs, batch, penalty, unbiased, ...named }) => ({
      problem: {
        ...named,
        inputs: typedCount(inputs),
        hidden: (hidden.match(/\d+/g) ?? []).map(Number),
        outputs: typedCount(outputs),
        batch: Boolean(batch),
        penalty: Boolean(penalty),
        biases: unbiased ? "none" : "trained",
      },
    }),
  },
  challenge: {
    about: "Students design a network that meets a target. The server trains it again to mark it.",
    form: () => html`<div class="entries">
      ${choice("Data", "data", choices.data, "spiral")}
      ${field("Accuracy, %", html`<input name="accuracy" inputmode="decimal" required value="95" />`)}
      ${count("Most parameters", "max_parameters", 60)}${count("Most epochs", "max_epochs", 2000)}
    </div>`,
    read: ({ data, accuracy, max_parameters, max_epochs }) => ({
      data,
      accuracy: typedShare(accuracy),
      max_parameters: typedCount(max_parameters),
      max_epochs: typedCount(max_epochs),
    }),
  },
};
const LABELS = { lesson: "Lesson", gradient: "Gradient", challenge: "Challenge" };
const kind = signal("lesson");

export const assign = () =>
  openSheet({
    title: "New assignment",
    buttons: () =>
      segmented("Kind", LABELS, kind.value, (chosen) => {
        kind.value = chosen;
      }),
    body: () => html`<p>${KINDS[kind.value].about}</p>${KINDS[kind.value].form()}`,
    action: "Assign",
    send: (fields) =>
      change("POST", "/assignments", { kind: kind.value, ...KINDS[kind.value].read(fields) }),
  });
