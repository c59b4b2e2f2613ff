/** Play, step and pace; the epoch; and their keys. */
import { html, nothing } from "../../vendor/lit.js";
import { computed } from "../../vendor/signals.js";
import { isShortcut, show } from "../common/dom.js";
import { whole } from "../common/format.js";
import { icon, segmented, select, textBox } from "../common/widgets.js";
import { countWithin, entering } from "../run/entering.js";
import { captionOnShow, offered, options, setOption } from "../run/options.js";
import { isCalm, isStaged, isUnfolded } from "../run/panels.js";
import { refusals, reset } from "../run/session.js";
import { link } from "../run/socket.js";
import { frame, playing, setup } from "../run/state.js";
import { back, PACES, pause, play, step } from "../run/transport.js";
import { showTheResults, showTheStep } from "./arranging.js";
import { phasesView } from "./phases.js";

const UNITS = { phase: "Phase", batch: "Batch", epoch: "Epoch" };
const MOST_EPOCHS = 1e12;

const ready = computed(() => link.value === "open" && setup.value !== null);
const moving = computed(() => playing.value || Boolean(frame.value?.busy));

function toggle() {
  if (moving.value) return pause();
  // In slow motion, it is the diagram that moves.
  const isSlow = PACES.some(
    ([name, , pace]) => name === options.pace.value && pace.phases_per_second,
  );
  (isSlow ? showTheStep : showTheResults)();
  return play();
}

/** @param {() => unknown} move */
const watching = (move) => () => {
  showTheStep();
  move();
};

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
      ${button("back", html`${icon("left")}Back`, watching(back), `Undo one ${unit} (←)`)}
      ${button("play", playLabel, toggle, "Train, or stop (Space)", "primary")}
      ${button("step", html`Step${icon("right")}`, watching(step), `Go on by one ${unit} (→)`)}
    </div>
    ${isUnfolded("unit") ? segmented("Size of a step", UNITS, unit, setOption("unit")) : nothing}
    ${isUnfolded("pace") ? select("Pace", paces, options.pace.value, setOption("pace")) : nothing}`;
}

const setLast = entering("Last epoch", (text) =>
  setOption("last_epoch")(text.trim() && String(countWithin(text, 0, MOST_EPOCHS))),
);

function lastEpoch() {
  void refusals.value;
  if (!offered("last_epoch")) return nothing;
  const last = Number(options.last_epoch.value);
  if (isCalm.value) return last > 0 ? `of ${whole(last)}` : nothing;
  return html`<label data-tip="Play stops at this epoch. Leave it empty to go on for ever.">of
    ${textBox("Last epoch", last >= 0 ? options.last_epoch.value : "", setLast, { numeric: true, placeholder: "∞" })}
  </label>`;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (!isShortcut(event) || !ready.value) return;
  // Space presses a button that the keyboard reached, but not one that was merely clicked.
  if (event.key === " " && target.closest("button, summary, a") && !clicked) return;
  /** @type {Record<string, [string, () => void]>} */
  const keys = { " ": ["play", toggle], ArrowRight: ["step", step], ArrowLeft: ["back", back] };
  // A clicker sends these.
  if (isStaged.value) Object.assign(keys, { PageDown: keys.ArrowRight, PageUp: keys.ArrowLeft });
  const [name, act] = keys[event.key] ?? [];
  if (!act || !offered(name)) return;
  event.preventDefault();
  if (!(event.repeat && name === "play")) act();
}

let clicked = false;

export function startToolbar() {
  show("transport", transport);
  show("phases", phasesView);
  show("epoch", () => frame.value?.epoch ?? 0);
  show("last-epoch", lastEpoch);
  show("slide-title", () => captionOnShow.value.slide_title || "Backprop Lab");
  show("slide-place", () => captionOnShow.value.slide_place);
  document.addEventListener("keydown", onKey);
  document.addEventListener("focusin", (event) => {
    clicked = !(/** @type {Element} */ (event.target).matches(":focus-visible"));
  });
}
