/** A dialog for typing in the examples and weights of a problem set on paper. */
import { html, live, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { control, dialogById, messageOf, show } from "../../common/dom.js";
import { takeComplaint } from "../../common/toast.js";
import { dialogActions, faultLine, labelled, select } from "../../common/widgets.js";
import { FIELDS } from "../../run/fields.js";
import { matrixInto, symbol, usesW } from "../../run/notation.js";
import { openProblem } from "../../run/problems.js";
import { formFromRun, readForm, SETTINGS } from "./form.js";

/** @import {LayerText, Settings} from "./form.js" */

const dialog = dialogById("homework");
const form = signal(formFromRun());
const fault = signal("");
/** Whether the form holds typing that has not been opened yet. Closing the dialog keeps that. */
let isDraft = false;

export function openHomework() {
  if (!isDraft) form.value = formFromRun();
  fault.value = "";
  dialog.showModal();
}

/** @param {Event} event */
async function submit(event) {
  event.preventDefault();
  try {
    const { spec, chosen } = readForm(form.value);
    isDraft = !(await openProblem(spec, chosen, "Opened your problem."));
    if (isDraft) fault.value = takeComplaint();
    else dialog.close();
  } catch (error) {
    fault.value = messageOf(error);
  }
}

/** @param {Settings} settings @param {string} name */
function settingBox(settings, name) {
  const { label, choices } = FIELDS[name];
  const keep = (/** @type {string} */ text) => {
    settings[name] = text;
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
  const { layers, settings } = form.value;
  const resize = (/** @type {LayerText[]} */ next) => () => {
    form.value = { ...form.value, layers: next };
  };
  const beginDraft = () => {
    isDraft = true;
  };
  return html`<form class="stack" @submit=${submit} @input=${beginDraft}>
    <h2>Type in a problem</h2>
    <p class="aside">Type or paste numbers, one row a line.</p>
    <div class="pair">
      ${box("Inputs: a row for each example", "Inputs", form.value, "x")}
      ${box("Targets: a row for each example", "Targets", form.value, "y")}
      ${layers.map((layer, index) => [
        box(
          html`${symbol(matrixInto(index + 2))}: a row for each neuron${usesW() ? "" : ", bias first"}`,
          `Matrix ${index + 1}`,
          layer,
          "weights",
        ),
        usesW()
          ? box(symbol(matrixInto(index + 2, "b")), `Biases ${index + 1}`, layer, "biases")
          : nothing,
      ])}
    </div>
    <div class="options">${SETTINGS.map((name) => settingBox(settings, name))}</div>
    ${faultLine(fault.value)}
    ${dialogActions(
      html`<button type="button" class="link" @click=${resize([...layers, { weights: "", biases: "" }])}>Add a layer</button>
        ${layers.length > 1 ? html`<button type="button" class="link" @click=${resize(layers.slice(0, -1))}>Remove the last</button>` : nothing}`,
      html`<button class="button primary">Open</button>`,
    )}
  </form>`;
}

show("homework", view);
