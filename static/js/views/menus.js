/** The menus at the top of the page. */

import { html, nothing } from "../../vendor/lit.js";
import { show } from "../common/dom.js";
import { loaded } from "../common/http.js";
import { item, menu } from "../common/widgets.js";
import { cards } from "../keeping/shelf.js";
import { catalogue } from "../run/catalogue.js";
import { offered } from "../run/options.js";
import { isCalm } from "../run/panels.js";
import { openPreset } from "../run/problems.js";
import { exportMenu } from "./export/menu.js";
import { chooseFile } from "./own/files.js";
import { presentMenu } from "./present/menu.js";
import { runsButton } from "./runs/button.js";
import { shareMenu } from "./share.js";

function examples() {
  const presets = Object.values(catalogue.presets);
  /** @param {import("../models.js").Preset} preset */
  const line = (preset) => item(preset.label, preset.about, () => openPreset(preset));
  const groups = [...new Set(presets.map(({ group }) => group))].map(
    (group) =>
      html`<div class="stack"><h2>${group}</h2>${presets.filter((p) => p.group === group).map(line)}</div>`,
  );
  const own = html`<div class="columns own">
    ${item("Type in your own…", "The weights and examples of a homework problem.", async () => (await loaded(import("./homework/dialog.js"))).openHomework())}
    ${item("Open a file…", "A saved run or deck, weights, or a table of data.", chooseFile)}
  </div>`;
  return menu("examples", "Examples", html`<div class="columns">${groups}</div>${own}`);
}

export function startMenus() {
  show("menus", () => [
    offered("examples") ? examples() : nothing,
    offered("runs") && (cards.value.length || !isCalm.value) ? runsButton() : nothing,
    offered("export") ? exportMenu() : nothing,
    shareMenu(),
    presentMenu(),
  ]);
}
