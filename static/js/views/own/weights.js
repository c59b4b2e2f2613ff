/** Asks for what a file of weights does not say, and then starts from them. */
import { html, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { dialogById, show } from "../../common/dom.js";
import { takeComplaint } from "../../common/toast.js";
import { dialogActions, faultLine, labelled, select } from "../../common/widgets.js";
import { catalogue } from "../../run/catalogue.js";
import { change } from "../../run/changes.js";
import { layerNumber } from "../../run/notation.js";
import { latestSpec } from "../../run/session.js";

/** @typedef {{name: string, theta: number[][][], hidden: string[], output: string, fault: string}} Loading */

const dialog = dialogById("weights");
const loading = signal(/** @type {Loading | null} */ (null));

/** @param {string} name the file's @param {number[][][]} theta */
export function askAboutWeights(name, theta) {
  // Nothing is picked for the hidden layers: a wrong guess would give wrong numbers unnoticed.
  const hidden = theta.slice(1).map(() => "");
  loading.value = { name, theta, hidden, output: latestSpec().network?.output ?? "", fault: "" };
  dialog.showModal();
}

/** @param {Loading} now */
async function load(now) {
  const { theta, hidden, output } = now;
  const { activation, biases } = latestSpec().network ?? {};
  const hasBiases = theta.some((matrix) => matrix.some(([bias]) => bias));
  const values = {
    theta,
    hidden: theta.slice(0, -1).map((matrix) => matrix.length),
    activation: hidden.length ? hidden : [activation].flat()[0],
    output: output || undefined,
    biases: biases === "none" && hasBiases ? "trained" : biases,
  };
  if (await change(values, "Loaded the weights.")) dialog.close();
  else loading.value = { ...now, fault: takeComplaint() };
}

/** @param {Loading} now @param {number} index */
function activationChooser(now, index) {
  const label = `Activation of layer ${layerNumber(index + 2)}`;
  const choices = { ...(!now.hidden[index] && { "": "Choose…" }), ...catalogue.choices.activation };
  // Most networks have one kind throughout, so a choice also fills the layers that have none yet.
  const choose = (/** @type {string} */ kind) => {
    loading.value = {
      ...now,
      hidden: now.hidden.map((old, i) => (i === index || !old ? kind : old)),
    };
  };
  return labelled(label, select(label, choices, now.hidden[index], choose));
}

function view() {
  const now = loading.value;
  if (!now) return nothing;
  const sizes = [now.theta[0][0].length - 1, ...now.theta.map((matrix) => matrix.length)];
  const chooseOutput = (/** @type {string} */ output) => {
    loading.value = { ...now, output };
  };
  return html`<div class="stack">
    <h2>${now.name} <span class="aside">a ${sizes.join("-")} network</span></h2>
    <p>The file holds only the weights. Which activations were they trained with?</p>
    <div class="options">
      ${now.hidden.map((_, index) => activationChooser(now, index))}
      ${labelled("Output", select("Output", catalogue.choices.output, now.output, chooseOutput))}
    </div>
    <p class="aside">They will run on the data that is open now.</p>
    ${faultLine(now.fault)}
    ${dialogActions(nothing, html`<button class="button primary" ?disabled=${now.hidden.includes("")} @click=${() => load(now)}>Load the weights</button>`)}
  </div>`;
}

show("weights", view);
dialog.addEventListener("close", () => {
  loading.value = null;
});
