/** Play, step and pace; the strip of phases; the epoch; and their keys. */
import { html, nothing } from "../../vendor/lit.js";
import { computed } from "../../vendor/signals.js";
import { show } from "../common/dom.js";
import { icon, segmented, select, textBox } from "../common/widgets.js";
import { countWithin, entering } from "../run/entering.js";
import { offered, options, setOption } from "../run/options.js";
import { refusals, reset } from "../run/session.js";
import { link } from "../run/socket.js";
import { frame, phase, playing, setup } from "../run/state.js";
import { back, PACES, pause, play, seek, step } from "../run/transport.js";
import { phaseName } from "./narration.js";

const UNITS = { phase: "Phase", batch: "Batch", epoch: "Epoch" };
const MOST_EPOCHS = 1e12;
const MOST_LABELLED_PHASES = 15;

const ready = computed(() => link.value === "open" && setup.value !== null);
const moving = computed(() => playing.value || Boolean(frame.value?.busy));
const toggle = () => (moving.value ? pause() : play());

/** @param {string} name @param {unknown} content @param {() => void} act @param {string} tip */
function button(name, content, act, tip, style = "") {
  if (!offered(name)) return nothing;
  return html`<button class="button ${style}" ?disabled=${!ready.value} data-tip=${tip} @click=${act}>${content}</button>`;
}

function transport() {
  const unit = options.unit.value;
  const playLabel = moving.value ? html`${icon("pause")}Pause` : html`${icon("play")}Play`;
  const paces = PACES.map(([name, label]) => [name, label]);
  return html`
    <div class="buttons">
      ${button("reset", "Reset", reset, "Return to the starting weights")}
      ${button("back", html`${icon("left")}Back`, back, `Undo one ${unit} (←)`)}
      ${button("play", playLabel, toggle, "Train, or stop (Space)", "primary")}
      ${button("step", html`Step${icon("right")}`, step, `Go on by one ${unit} (→)`)}
    </div>
    ${offered("unit") ? segmented("Size of a step", UNITS, unit, setOption("unit")) : nothing}
    ${offered("pace") ? select("Pace", paces, options.pace.value, setOption("pace")) : nothing}`;
}

function strip() {
  const phases = setup.value?.phases ?? [];
  const current = phase.value === "all" ? phases.length : phases.indexOf(phase.value);
  const [cost, last] = [phases.indexOf("cost"), phases.length - 1];
  return phases.map((name, index) => {
    const { label, title } = phaseName(name);
    const direction = index <= cost || index === last ? "forward" : "backward";
    const tiny = phases.length > MOST_LABELLED_PHASES && name.includes(":") && index !== current;
    return html`<button
      class="phase ${direction} ${index < current ? "past" : ""} ${tiny ? "tiny" : ""}"
      aria-current=${index === current ? "step" : nothing} data-tip=${title}
      tabindex="-1" ?disabled=${!offered("step")} @click=${() => seek({ phase: name })}
    ><span class="hidden-text">${title}</span><span aria-hidden="true">${tiny ? nothing : label}</span></button>`;
  });
}

const setLast = entering("Last epoch", (text) =>
  setOption("last_epoch")(text.trim() && String(countWithin(text, 0, MOST_EPOCHS))),
);

function lastEpoch() {
  void refusals.value;
  if (!offered("last_epoch")) return nothing;
  return html`<label data-tip="Play stops at this epoch. Leave it empty to go on for ever.">of
    ${textBox("Last epoch", options.last_epoch.value, setLast, { numeric: true, placeholder: "∞" })}
  </label>`;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  if (modified || event.defaultPrevented || !ready.value) return;
  if (target.closest("input, select, textarea, dialog, [popover]")) return;
  // Space presses a button that the keyboard reached, but not one that was merely clicked.
  if (event.key === " " && target.closest("button, summary, a") && !clicked) return;
  /** @type {Record<string, [string, () => void]>} */
  const keys = { " ": ["play", toggle], ArrowRight: ["step", step], ArrowLeft: ["back", back] };
  const [name, act] = keys[event.key] ?? [];
  if (!act || !offered(name)) return;
  event.preventDefault();
  if (!(event.repeat && name === "play")) act();
}

let clicked = false;

export function startToolbar() {
  show("transport", transport);
  show("phases", strip);
  show("epoch", () => frame.value?.epoch ?? 0);
  show("last-epoch", lastEpoch);
  document.addEventListener("keydown", onKey);
  document.addEventListener("focusin", (event) => {
    clicked = !(/** @type {Element} */ (event.target).matches(":focus-visible"));
  });
}
