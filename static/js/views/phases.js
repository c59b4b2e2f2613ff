/** The strip of phases: four words, with the symbol of each phase beneath its word. */
import { html, nothing } from "../../vendor/lit.js";
import { control } from "../common/dom.js";
import { lessonOnShow, offered } from "../run/options.js";
import { parsePhase, phase, setup } from "../run/state.js";
import { seek } from "../run/transport.js";
import { showTheStep } from "./arranging.js";
import { phaseName } from "./narration.js";

const GROUPS = [
  { word: "Forward", direction: "forward", kinds: ["input", "forward"] },
  { word: "Loss", direction: "forward", kinds: ["cost"] },
  { word: "Backward", direction: "backward", kinds: ["backward", "accumulate", "gradient"] },
  { word: "Update", direction: "forward", kinds: ["update"] },
];
/** With more phases than this, those of the layers are dots until they are reached. */
const MOST_LABELLED = 11;

/** Goes to the phase whose symbol was clicked, or else to the group's next. @param {MouseEvent} event @param {string[]} own */
function goTo(event, own) {
  const symbol = /** @type {Element} */ (event.target).closest("[data-phase]");
  const next = own[(own.indexOf(phase.peek()) + 1) % own.length];
  if (control(event).ariaDisabled === "true") return;
  seek({ phase: symbol?.getAttribute("data-phase") ?? next });
  showTheStep();
}

export function phasesView() {
  const phases = setup.value?.phases ?? [];
  const current = phase.value === "all" ? phases.length : phases.indexOf(phase.value);
  const reach = phases.indexOf(lessonOnShow.value.lesson_reach);

  /** @param {string} name */
  const symbolView = (name) => {
    const [index, { label, title }] = [phases.indexOf(name), phaseName(name)];
    const isCrowded = phases.length > MOST_LABELLED && name.includes(":") && index !== current;
    const isUnmet = reach >= 0 && index > Math.max(reach, current);
    return html`<span class="phase ${index < current ? "past" : ""} ${isCrowded || isUnmet ? "dot" : ""}"
      data-phase=${name} data-tip=${title} aria-current=${index === current ? "step" : nothing}
    >${isCrowded || isUnmet ? nothing : label}</span>`;
  };
  return GROUPS.map(({ word, direction, kinds }) => {
    const own = phases.filter((name) => kinds.includes(parsePhase(name).kind));
    return html`<button class="phase-group ${direction} ${own.includes(phase.value) ? "on" : ""}"
      aria-disabled=${!offered("step")} @click=${(/** @type {MouseEvent} */ event) => goTo(event, own)}
    ><b>${word}</b><span aria-hidden="true">${own.map(symbolView)}</span></button>`;
  });
}
