/** Choosing the panels of a stage: for a lecture, a slide or an embedded view. */
import { html, live } from "../../../vendor/lit.js";
import { control } from "../../common/dom.js";
import { MOST_STAGED, PANELS } from "../../run/panels.js";

/** @param {string[]} chosen @param {(listed: string) => void} choose is given their names, with commas between */
export function panelChooser(chosen, choose, label = "Panels") {
  const boxes = Object.entries(PANELS).map(([name, text]) => {
    const isOn = chosen.includes(name);
    const toggle = (/** @type {Event} */ event) =>
      choose(String(control(event).checked ? [...chosen, name] : chosen.filter((n) => n !== name)));
    const isFixed = isOn ? chosen.length === 1 : chosen.length >= MOST_STAGED;
    return html`<label class="check"><input type="checkbox" .checked=${live(isOn)} ?disabled=${isFixed} @change=${toggle} />${text}</label>`;
  });
  return html`<div class="panel-boxes" role="group" aria-label=${label}>${boxes}</div>`;
}
