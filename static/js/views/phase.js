/** The panel under the diagram: what is happening in this phase. */
import { html, nothing } from "../../vendor/lit.js";
import { show } from "../common/dom.js";
import { frame, setup } from "../run/state.js";
import { phaseFormula, phaseName, phaseStory } from "./narration.js";

function panel() {
  const [now, run] = [frame.value, setup.value];
  if (!now || !run) return nothing;
  return html`<header><h2>${phaseName(now.phase).title}</h2></header>
    <p class="formula">${phaseFormula(now.phase, run)}</p>
    <p class="story">${phaseStory(now, run)}</p>`;
}

/** Said by screen readers, except while steps go by too quickly to follow. */
function announcement() {
  const [now, run] = [frame.value, setup.value];
  if (!now || !run || (now.phase === "all" && (now.playing || now.busy))) return nothing;
  return `Epoch ${now.epoch}, step ${now.step}. ${phaseName(now.phase).title}. ${phaseStory(now, run)}`;
}

export function startPhase() {
  show("inspector", panel);
  show("announcer", announcement);
}
