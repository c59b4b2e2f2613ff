/** The panel under the diagram: its title, its tabs, and what a screen reader is told. */
import { html, keyed, nothing } from "../../../vendor/lit.js";
import { computed, effect, signal } from "../../../vendor/signals.js";
import { byId, messageOf, range, show } from "../../common/dom.js";
import { capitalised } from "../../common/format.js";
import { loaded } from "../../common/http.js";
import { NOTATIONS } from "../../common/preferences.js";
import { faultLine, icon, menu, segmented, select, textBox } from "../../common/widgets.js";
import { countWithin, entering } from "../../run/entering.js";
import {
  chooseNotation,
  imposedNotation,
  layerTitle,
  ownNotation,
  usesW,
} from "../../run/notation.js";
import {
  activity,
  borrowed,
  inspect,
  offered,
  optionAmong,
  setOption,
  subject,
} from "../../run/options.js";
import { isCalm, isIdle, isStaged, shownPanels } from "../../run/panels.js";
import { frame, latest, phase, setup } from "../../run/state.js";
import { explained } from "../diagram/scene.js";
import { phaseName, phaseStory } from "../narration.js";
import { codeView } from "./code.js";
import { healthView, noticeChips } from "./health.js";
import { digits, MOST_DIGITS, subjectName } from "./quantities.js";
import { startRoom } from "./room.js";
import { workingView } from "./working.js";

/** @type {Record<string, string>} */
const TABS = {
  working: "Working",
  matrices: "Matrices",
  code: "Code",
  check: "Check",
  health: "Health",
};
const tab = computed(() => optionAmong("tab", Object.keys(TABS)));
/** @typedef {(now: import("../../run/types.js").Frame, run: import("../../run/types.js").Setup) => unknown} TabView */
/** The two largest tabs are fetched when they are first opened. @type {Record<string, () => Promise<TabView>>} */
const LATER = {
  matrices: async () => (await loaded(import("./matrices.js"))).matricesView,
  check: async () => (await loaded(import("./check.js"))).checkView,
};
const fetched = signal(/** @type {Record<string, TabView>} */ ({}));
const enlarged = signal(false);
/** Until it has something to explain, it is one line that says how to begin. */
const isResting = computed(() => isIdle.value && isCalm.value && !isStaged.value);

const story = computed(() =>
  frame.value && setup.value ? phaseStory(frame.value, setup.value) : "",
);

function fetchTab() {
  const name = tab.value;
  LATER[name]?.()
    .catch((error) => () => faultLine(messageOf(error)))
    .then((view) => {
      fetched.value = { ...fetched.peek(), [name]: view };
    });
}

function welcome() {
  return html`<div class="welcome">
    ${offered("play") ? html`<p><b>Play</b> trains the network.</p>` : nothing}
    ${offered("step") ? html`<p><b>Step</b> walks through one update.</p>` : nothing}
    ${shownPanels.value.includes("network") ? html`<p><b>Pick a neuron</b> to see its arithmetic.</p>` : nothing}
  </div>`;
}

function body() {
  const [now, run] = [latest.inspected.value, setup.value];
  if (!now || !run) return nothing;
  if (tab.value in LATER) return fetched.value[tab.value]?.(now, run) ?? nothing;
  if (tab.value === "code") return codeView();
  if (tab.value === "health") return healthView();
  const { rows, subject: thing } = now.inspected ?? {};
  return rows && thing ? workingView(rows, thing) : welcome();
}

/** Reaches any neuron or weight by number, even in a layer too wide to click in. @param {number[]} sizes */
function finder(sizes) {
  const { kind, layer, unit, column } = explained.value ?? {
    kind: "neuron",
    layer: 2,
    unit: 0,
    column: 0,
  };
  const layers = sizes.map((_, i) => [
    String(i + 1),
    Object.values(layerTitle(i + 1, sizes.length)).join(" · "),
  ]);
  const toLayer = (/** @type {string} */ text) =>
    inspect({ kind: "neuron", layer: Number(text), unit: 0, column: 0 });
  const toUnit = entering("Neuron", (text) =>
    inspect({ kind, layer, unit: countWithin(text, 1, sizes[layer - 1]) - 1, column }),
  );
  const toSource = entering("Weight from", (text) =>
    inspect(
      text.trim()
        ? { kind: "weight", layer, unit, column: countWithin(text, 0, sizes[layer - 2]) }
        : { kind: "neuron", layer, unit, column: 0 },
    ),
  );
  return html`<h3>Inspect by number</h3>
    <div class="row"><span>Layer</span>${select("Layer to inspect", layers, String(layer), toLayer)}</div>
    <div class="row"><span>Neuron</span>${textBox("Neuron to inspect", String(unit + 1), toUnit, { numeric: true })}</div>
    ${layer > 1 ? html`<div class="row"><span>Weight from</span>${textBox("Weight to inspect", kind === "weight" ? String(column) : "", toSource, { numeric: true, placeholder: "0 is the bias" })}</div>` : nothing}`;
}

function notationRow() {
  const why = activity.value.lesson_notation ? "This lesson is written with" : "Your class uses";
  if (imposedNotation.value) return html`<p class="aside">${why} ${usesW() ? "W and b" : "Θ"}.</p>`;
  return html`<div class="row" data-tip="With W and b the input is x, and the first hidden layer is 1. With Θ the input is layer 1.">
    <span>Notation</span>${select("Notation", NOTATIONS, ownNotation.value, chooseNotation)}</div>`;
}

/** @param {number[]} sizes */
function display(sizes) {
  const places = range(MOST_DIGITS - 1).map((i) => [String(i + 2), String(i + 2)]);
  return menu(
    "display",
    "Display",
    html`<div class="rows">
      <div class="row"><span>Decimal places</span>${select("Decimal places", places, String(digits()), setOption("digits"))}</div>
      ${notationRow()}
      ${finder(sizes)}
    </div>`,
    { style: "link" },
  );
}

function title() {
  const thing =
    tab.value === "working"
      ? ((borrowed.value ? null : subject.value) ?? latest.inspected.value?.inspected?.subject)
      : null;
  const own = { check: "Gradient check", health: "Health" }[tab.value];
  const name = thing ? subjectName(thing) : "";
  const text = thing ? capitalised(name) : (own ?? phaseName(phase.value).title);
  return html`<h2 data-tip=${text.length > 30 ? text : nothing}>${text}</h2>
    ${subject.value ? html`<button class="close" aria-label="Follow the phase" data-tip="Stop inspecting this, and follow the phase" @click=${() => inspect(null)}>×</button>` : nothing}`;
}

function header() {
  if (!setup.value || isResting.value) return nothing;
  if (isStaged.value) return html`<div class="title">${title()}</div>`;
  const tabs = Object.fromEntries(Object.entries(TABS).filter(([name]) => offered(name)));
  const resize = () => {
    enlarged.value = !enlarged.value;
  };
  return html`<div class="title">${title()}</div>${display(setup.value.sizes)}
    ${Object.keys(tabs).length > 1 ? segmented("Inspector tab", tabs, tab.value, setOption("tab")) : nothing}
    <button class="tool resize" aria-label="Enlarge the inspector" data-tip="Enlarge or shrink this panel" aria-pressed=${enlarged.value} @click=${resize}>${icon(enlarged.value ? "shrink" : "grow")}</button>`;
}

/** Said by screen readers, except while steps go by too quickly to follow. */
function announcement() {
  const now = frame.value;
  if (!now || (now.phase === "all" && (now.playing || now.busy))) return nothing;
  return `Epoch ${now.epoch}, step ${now.step}. ${phaseName(now.phase).title}. ${story.value}`;
}

export function startInspector() {
  show("inspector-header", header);
  show("inspector-body", () =>
    keyed(
      tab.value,
      html`<div class="sheet" tabindex=${isIdle.value ? nothing : 0} role="group" aria-label=${TABS[tab.value]}><div>${body()}</div></div>`,
    ),
  );
  show("story", () =>
    tab.value === "working" && !isResting.value && (!subject.value || phase.value !== "all")
      ? html`<span>${story.value}</span>`
      : nothing,
  );
  show("notices", noticeChips);
  show("announcer", announcement);
  effect(fetchTab);
  startRoom();
  effect(() => {
    const size = enlarged.value ? "large" : tab.value === "working" ? "fitted" : "usual";
    byId("inspector").dataset.size = isResting.value ? "fitted" : size;
  });
}
