/** The layers' titles, with the controls that add and remove layers and neurons. */
import { html, nothing } from "../../../vendor/lit.js";
import { select } from "../../common/widgets.js";
import { activationLabel, catalogue } from "../../run/catalogue.js";
import { changeLayers } from "../../run/changes.js";
import { layerTitle } from "../../run/notation.js";
import { offered } from "../../run/options.js";
import { refusals } from "../../run/session.js";
import { setup } from "../../run/state.js";
import { layout } from "./scene.js";

/** @import {Column} from "./layout.js" @typedef {Parameters<typeof changeLayers>[0]} Rewrite */

const NEW_LAYER_UNITS = 3;

/** @param {string} label @param {string} text @param {Rewrite} edit */
const tool = (label, text, edit, style = "") =>
  html`<button class="tool ${style}" aria-label=${label} data-tip=${label} @click=${() => changeLayers(edit)}>${text}</button>`;

/** @param {Column} column @param {string} name @param {string} activation @param {boolean} roomy */
function stepper({ layer, units }, name, activation, roomy) {
  const index = layer - 2;
  /** A click may come just after the one that removed this layer. @type {(edit: Rewrite) => Rewrite} */
  const ifThere = (edit) => (layers) => layers[index] && edit(layers);
  const choose = (/** @type {string} */ chosen) =>
    changeLayers(ifThere((layers) => Object.assign(layers[index], { activation: chosen })));
  const kind = offered("activation")
    ? select(`Activation of ${name}`, catalogue.choices.activation, activation, choose)
    : activationLabel(activation);
  const content = html`<span>${units}</span>${roomy ? kind : nothing}`;
  if (!offered("hidden")) return html`<span class="plain">${content}</span>`;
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
  const index = before.layer - 1;
  /** @type {Rewrite} */
  const add = (layers) => {
    const usual = {
      units: NEW_LAYER_UNITS,
      activation: String(setup.peek()?.spec.network.activation),
    };
    layers.splice(index, 0, { ...(layers[index - 1] ?? layers[index] ?? usual) });
  };
  const middle = (before.left + before.right + after.left + after.right) / 4;
  return html`<div class="adder" .style=${`left: ${middle}px`}>${tool(`Add a layer after ${name}`, "+", add)}</div>`;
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
  const roomy = spacing > 10.5 * rem;
  return columns.map((column, index) => {
    const { role, number } = layerTitle(column.layer, columns.length);
    const [next, activation] = [columns[index + 1], run.activations[index - 1]];
    const isHidden = role === "Hidden";
    const remover = tool(
      `Remove ${number}`,
      "×",
      (layers) => layers.splice(index - 1, 1),
      "remover",
    );
    const fixed = index
      ? activationLabel(activation)
      : run.standardised && roomy
        ? "standardised"
        : "";
    return html`<div class="heading" .style=${`left: ${Math.max(roomy ? 4 * rem : 0, (column.left + column.right) / 2)}px`}>
        <h3>${roomy ? `${role} · ${number}` : isHidden ? number : role}${isHidden && offered("hidden") && roomy ? remover : nothing}</h3>
        <div class=${isHidden ? "stepper" : "fixed"}>${isHidden ? stepper(column, number, activation, roomy) : fixed}</div>
      </div>
      ${next && offered("hidden") ? layerAdder(column, next, number) : nothing}`;
  });
}
