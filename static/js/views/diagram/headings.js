/** The layers' titles, with the controls that add and remove layers and neurons. */
import { html, nothing } from "../../../vendor/lit.js";
import { clamp } from "../../common/dom.js";
import { select } from "../../common/widgets.js";
import { activationLabel, catalogue } from "../../run/catalogue.js";
import { addLayer, changeLayers } from "../../run/changes.js";
import { layerTitle } from "../../run/notation.js";
import { offered } from "../../run/options.js";
import { isCalm, isStaged, isUnfolded } from "../../run/panels.js";
import { refusals } from "../../run/session.js";
import { setup } from "../../run/state.js";
import { layout } from "./scene.js";

/** @import {Column} from "./layout.js" @typedef {Parameters<typeof changeLayers>[0]} Rewrite */

/** @param {string} label @param {string} text @param {() => unknown} act */
const tool = (label, text, act, style = "") =>
  html`<button class="tool ${style}" aria-label=${label} data-tip=${label} @click=${act}>${text}</button>`;

const isEditable = () => offered("hidden") && !isStaged.value;

/** @param {Column} column @param {string} name @param {string} activation @param {boolean} roomy */
function stepper({ layer, units }, name, activation, roomy) {
  const index = layer - 2;
  /** A click may come just after the one that removed this layer. @param {Rewrite} edit */
  const ifThere = (edit) => () => changeLayers((layers) => layers[index] && edit(layers));
  const choose = (/** @type {string} */ chosen) =>
    ifThere((layers) => Object.assign(layers[index], { activation: chosen }))();
  const kind = isUnfolded("activation")
    ? select(`Activation of ${name}`, catalogue.choices.activation, activation, choose)
    : html`<span>${activationLabel(activation)}</span>`;
  const content = html`<span>${units}</span>${roomy ? kind : nothing}`;
  if (!isEditable()) return html`<span class="plain">${content}</span>`;
  const fewer =
    units > 1 ? `Remove a neuron from ${name}` : `Remove the last neuron, and so ${name}`;
  return html`${tool(
    fewer,
    "−",
    ifThere((layers) => --layers[index].units || layers.splice(index, 1)),
  )}
    ${content}
    ${tool(
      `Add a neuron to ${name}`,
      "+",
      ifThere((layers) => layers[index].units++),
    )}`;
}

/** @param {Column} before @param {Column} after @param {string} name */
function layerAdder(before, after, name) {
  const middle = (before.left + before.right + after.left + after.right) / 4;
  const button = tool(`Add a layer after ${name}`, "+", () => addLayer(before.layer - 1));
  return html`<div class="adder" .style=${`left: ${middle}px`}>${button}</div>`;
}

export function headingsView() {
  const [run, plan] = [setup.value, layout.value];
  void refusals.value;
  if (!run || !plan) return nothing;
  const { columns, rem } = plan;
  const spacing =
    Math.min(
      ...columns.slice(1).map((to, i) => to.right + to.left - columns[i].right - columns[i].left),
    ) / 2;
  const roomy = spacing > 11 * rem;
  const hasAdders = isEditable() && !isCalm.value && spacing > 5.6 * rem;
  const margin = (roomy ? 4 : 2) * rem;
  return columns.map((column, index) => {
    const { role, number } = layerTitle(column.layer, columns.length);
    const [next, activation] = [columns[index + 1], run.activations[index - 1]];
    const isHidden = role === "Hidden";
    const remover = tool(
      `Remove ${number}`,
      "×",
      () => changeLayers((layers) => layers.splice(index - 1, 1)),
      "remover",
    );
    const fixed = index
      ? activationLabel(activation)
      : run.standardised && roomy
        ? "standardised"
        : "";
    return html`<div class="heading" .style=${`left: ${clamp((column.left + column.right) / 2, margin, plan.width - margin)}px`}>
        <h3>${roomy ? `${role} · ${isStaged.value && fixed ? fixed : number}` : isHidden ? number : role}${isHidden && isEditable() && spacing > (hasAdders ? 13.6 : 11) * rem ? remover : nothing}</h3>
        <div class=${isHidden ? "stepper" : "fixed"}>${isHidden ? stepper(column, number, activation, roomy) : fixed}</div>
      </div>
      ${next && hasAdders ? layerAdder(column, next, number) : nothing}`;
  });
}
