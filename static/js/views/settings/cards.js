/** The cards of settings. The few that a newcomer needs come first, and a button unfolds the rest. */
import { html, nothing } from "../../../vendor/lit.js";
import { show } from "../../common/dom.js";
import { counted } from "../../common/format.js";
import { wantsAllControls } from "../../common/preferences.js";
import { icon } from "../../common/widgets.js";
import { FIELDS } from "../../run/fields.js";
import { options } from "../../run/options.js";
import { isCalm } from "../../run/panels.js";
import { refusals } from "../../run/session.js";
import { setup, spec } from "../../run/state.js";
import { sweepMenu } from "../sweep/menu.js";
import { inputChooser, regenerate, setChooser, targetChooser, watchTable } from "./data.js";
import { layersRow, mistakeChooser, setting } from "./rows.js";

/** @import {ResolvedSpec, Setup} from "../../run/types.js" */

/** @param {string} title @param {unknown[]} rows @param {unknown} [aside] a remark, which is not worth a card by itself @param {unknown} [tool] */
function card(title, rows, aside = nothing, tool = nothing) {
  if ([tool, ...rows].every((part) => part === nothing)) return nothing;
  return html`<section class="card" aria-label=${title}>
    <header><h2>${title}</h2>${aside}${tool}</header>
    <div class="rows">${rows}</div>
  </section>`;
}

/** @param {ResolvedSpec} now @param {string[]} names */
const rows = (now, ...names) => names.map((name) => setting(now, name));

/** @param {ResolvedSpec} now @param {Setup} run */
function dataCard(now, run) {
  const notes = run.notes.length
    ? html`<p class="aside" tabindex="0" data-tip=${run.notes.join(" ")}>${counted(run.notes.length, "note")} on how it was prepared</p>`
    : nothing;
  const inputs = now.data.upload || !isCalm.value ? inputChooser(now, run) : nothing;
  return card("Data", [setChooser(now), targetChooser(now), setting(now, "task"), inputs, notes]);
}

/** What the folded settings of training say, since they too decide what Play does. @param {ResolvedSpec} now */
function trainingInBrief({ training: { loss, optimizer, batch_size: size, l2, l1 } }) {
  const batches = size === "full" ? "one batch" : `batches of ${size}`;
  const parts = [FIELDS.loss.choices?.[loss], FIELDS.optimizer.choices?.[optimizer], batches];
  return html`<p class="aside">${parts.join(", ")}${l2 || l1 ? ", with a penalty" : ""}</p>`;
}

function foldButton() {
  if (options.hide.value) return nothing;
  const toggle = () => {
    wantsAllControls.value = isCalm.value;
  };
  return html`<div class="fold-line"><button class="button" aria-expanded=${!isCalm.value} @click=${toggle}>
    ${icon(isCalm.value ? "grow" : "shrink")}${isCalm.value ? "More controls" : "Fewer controls"}</button></div>`;
}

function cards() {
  const [now, run] = [spec.value, setup.value];
  void refusals.value;
  if (!now || !run) return nothing;
  const size = html`<span class="aside" data-tip="The weights and biases that training changes">${counted(run.parameters, run.parameters < 1e4 ? "parameter" : "param")}</span>`;
  const layers = isCalm.value ? layersRow(now) : setting(now, "hidden");
  const first = [dataCard(now, run), card("Network", [layers, setting(now, "activation")], size)];
  const rest = isCalm.value
    ? [card("Training", [setting(now, "rate"), trainingInBrief(now)])]
    : [
        card(
          "Training",
          [
            ...rows(
              now,
              "rate",
              "loss",
              "optimizer",
              "batch",
              "l2",
              "l1",
              "reduction",
              "precision",
            ),
            mistakeChooser(now),
          ],
          nothing,
          sweepMenu(),
        ),
        card("Output and start", rows(now, "output", "init", "seed", "init_scale", "biases")),
        card(
          "Preparing the data",
          rows(now, "size", "noise", "test", "data_seed", "standardise", "shuffle"),
          nothing,
          regenerate(now),
        ),
      ];
  return html`${first}${rest}${foldButton()}`;
}

export function startSettings() {
  watchTable();
  show("settings", cards);
}
