/** One labelled row of a settings card. */
import { html, nothing } from "../../../vendor/lit.js";
import { counted } from "../../common/format.js";
import { checkbox, select, textBox } from "../../common/widgets.js";
import { catalogue } from "../../run/catalogue.js";
import { addLayer, change, changeText } from "../../run/changes.js";
import { FIELDS, valueIn } from "../../run/fields.js";
import { offered } from "../../run/options.js";

/** @param {string} name @param {unknown} content a control that names itself */
export function row(name, content) {
  if (!offered(name)) return nothing;
  const { label, tip } = FIELDS[name];
  return html`<div class="row" data-tip=${tip || nothing}><span aria-hidden="true">${label}</span>${content}</div>`;
}

/** The usual control for a setting; nothing if this spec has no such setting. @param {import("../../models.js").Spec} spec @param {string} name */
export function setting(spec, name) {
  const { label, codec, choices, tip } = FIELDS[name];
  const value = valueIn(spec, name);
  if (value === undefined || !offered(name)) return nothing;
  if (typeof value === "boolean")
    return checkbox(label, value, (on) => change({ [name]: on }), tip);
  if (choices) {
    const typedIn = name === "init" && valueIn(spec, "theta");
    const other = Array.isArray(value) ? "mixed" : typedIn ? "Typed in" : "";
    const options = other ? { "": other, ...choices } : choices;
    return row(
      name,
      select(label, options, other ? "" : value, (text) => changeText(name, text)),
    );
  }
  return row(
    name,
    textBox(label, codec.write(value), (text) => changeText(name, text)),
  );
}

/** The layers' neurons are added and removed in the diagram. @param {import("../../models.js").Spec} spec */
export function layersRow(spec) {
  const sizes = spec.network?.hidden ?? [];
  const add = html`<button class="button" @click=${() => addLayer(sizes.length)}>Add a layer</button>`;
  if (!offered("hidden")) return nothing;
  return html`<div class="row"><span>${counted(sizes.length, "hidden layer")}</span>${add}</div>`;
}

/** @param {import("../../models.js").Spec} spec */
export function mistakeChooser(spec) {
  const chosen = String(valueIn(spec, "mistakes") ?? "");
  const labels = Object.entries(catalogue.mistakes).map(([id, { label }]) => [id, label]);
  const choices = [
    ["", "None"],
    ...(chosen.includes(",") ? [[chosen, "Two together"]] : []),
    ...labels,
  ];
  return row(
    "mistakes",
    select("Mistake", choices, chosen, (text) => changeText("mistakes", text)),
  );
}
