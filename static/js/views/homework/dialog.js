/** A dialog for typing in the examples and weights of a problem set on paper. */
import { html, live, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { control, dialogById, messageOf, show } from "../../common/dom.js";
import { inTab } from "../../common/person.js";
import { takeComplaint } from "../../common/toast.js";
import { dialogActions, faultLine, labelled, select } from "../../common/widgets.js";
import { FIELDS } from "../../run/fields.js";
import { symbol } from "../../run/notation.js";
import { openProblem } from "../../run/problems.js";
import { formFromRun, readForm, SETTINGS, suitTargets } from "./form.js";

/** @import {Form, LayerText} from "./form.js" */

const dialog = dialogById("homework");
/** @type {Form | null} */
const draft = inTab.read("typed problem");
const form = signal(draft ?? formFromRun());
const fault = signal("");
/** Whether the form holds typing that has not been opened yet. Closing the dialog keeps that. */
const isDraft = signal(Boolean(draft));
addEventListener("pagehide", () =>
  inTab.write("typed problem", isDraft.peek() ? form.peek() : null),
);

export function openHomework() {
  if (!isDraft.value) form.value = formFromRun();
  fault.value = "";
  dialog.showModal();
}

/** @param {Event} event */
async function submit(event) {
  event.preventDefault();
  try {
    const { spec, chosen } = readForm(form.value);
    isDraft.value = !(await openProblem(spec, chosen, { message: "Opened your problem." }));
    if (isDraft.value) fault.value = takeComplaint();
    else dialog.close();
  } catch (error) {
    fault.value = messageOf(error);
  }
}

/** @param {Form} now @param {string} name */
function settingBox({ settings, changed }, name) {
  const { label, choices } = FIELDS[name];
  const keep = (/** @type {string} */ text) => {
    settings[name] = text;
    changed.push(name);
  };
  const text = settings[name];
  const box = choices
    ? select(label, text in choices ? choices : { [text]: "mixed", ...choices }, text, keep)
    : html`<input aria-label=${label} autocomplete="off" .value=${live(text)} @input=${(/** @type {Event} */ event) => keep(control(event).value)} />`;
  return labelled(label, box);
}

/** @template {string} K @param {unknown} label @param {string} name @param {Record<K, string>} holder @param {K} key */
function box(label, name, holder, key) {
  const keep = (/** @type {Event} */ event) => {
    holder[key] = control(event).value;
  };
  return html`<label><span>${label}</span><textarea aria-label=${name} rows="4" wrap="off" spellcheck="false" .value=${live(holder[key])} @input=${keep}></textarea></label>`;
}

function view() {
  const { layers, hasW } = form.value;
  /** @param {string} base @param {number} index */
  const name = (base, index) => symbol({ base, sup: hasW ? `[${index + 1}]` : `(${index + 1})` });
  const suit = () => {
    suitTargets(form.value);
    form.value = { ...form.value };
  };
  const discard = () => {
    [form.value, isDraft.value, fault.value] = [formFromRun(), false, ""];
  };
  const resize = (/** @type {LayerText[]} */ next) => () => {
    form.value = { ...form.value, layers: next };
  };
  const beginDraft = () => {
    isDraft.value = true;
  };
  return html`<form class="stack" @submit=${submit} @input=${beginDraft} @change=${suit}>
    <h2>Type in a problem</h2>
    <p class="aside">Type or paste numbers, one row a line.
      ${isDraft.value ? html`<button type="button" class="link" @click=${discard}>Start again from the run on screen</button>` : nothing}</p>
    <div class="pair">
      ${box("Inputs: a row for each example", "Inputs", form.value, "x")}
      ${box("Targets: a row for each example", "Targets", form.value, "y")}
      ${layers.map((layer, index) => [
        box(
          html`${name(hasW ? "W" : "Θ", index)}: a row for each neuron${hasW ? "" : ", bias first"}`,
          `Matrix ${index + 1}`,
          layer,
          "weights",
        ),
        hasW ? box(name("b", index), `Biases ${index + 1}`, layer, "biases") : nothing,
      ])}
    </div>
    <div class="options">${SETTINGS.map((setting) => settingBox(form.value, setting))}</div>
    ${faultLine(fault.value)}
    ${dialogActions(
      html`<button type="button" class="link" @click=${resize([...layers, { weights: "", biases: "" }])}>Add a layer</button>
        ${layers.length > 1 ? html`<button type="button" class="link" @click=${resize(layers.slice(0, -1))}>Remove the last</button>` : nothing}`,
      html`<button class="button primary">Open</button>`,
    )}
  </form>`;
}

show("homework", view);
