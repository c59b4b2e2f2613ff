/** The Examples and Share menus. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { control, show } from "../common/dom.js";
import { say } from "../common/toast.js";
import { checkbox, closeMenu, menu } from "../common/widgets.js";
import { addressOf } from "../run/address.js";
import { catalogue } from "../run/catalogue.js";
import { FIELDS } from "../run/fields.js";
import { offered, options } from "../run/options.js";
import { restart } from "../run/session.js";
import { spec } from "../run/state.js";
import { openHomework } from "./homework.js";

const HIDEABLE = {
  play: "Play",
  step: "Step",
  back: "Back",
  reset: "Reset",
  unit: "Size of a step",
  pace: "Pace",
  last_epoch: "Last epoch",
  examples: "Examples menu",
  edges: "Edges switch",
  weights: "Typing weights",
  pin: "Pin",
  matrices: "Matrices tab",
  code: "Code tab",
  check: "Check tab",
  health: "Health tab",
  ...Object.fromEntries(
    Object.entries(FIELDS).flatMap(([name, { label, tip }]) => (tip ? [[name, label]] : [])),
  ),
};

/** The controls that the shared link hides; null until it differs from this page. */
const toHide = signal(/** @type {string[] | null} */ (null));

function examples() {
  const presets = Object.values(catalogue.presets);
  /** @param {import("../run/catalogue.js").Preset} preset */
  const item = ({ label, about, spec: chosen, options: suited }) => {
    const choose = (/** @type {Event} */ event) => {
      closeMenu(event);
      for (const [name, text] of Object.entries(suited)) options[name].value = text;
      restart(chosen, `Opened ${label}.`);
    };
    return html`<button class="item" @click=${choose}><b>${label}</b><small>${about}</small></button>`;
  };
  const groups = [...new Set(presets.map(({ group }) => group))].map(
    (group) =>
      html`<div class="stack"><h3>${group}</h3>${presets.filter((p) => p.group === group).map(item)}</div>`,
  );
  const type = (/** @type {Event} */ event) => {
    closeMenu(event);
    openHomework();
  };
  const homework = html`<button class="item own" @click=${type}><b>Type in your own…</b><small>Paste the weights and examples of a homework problem.</small></button>`;
  return menu("examples", "Examples", html`<div class="columns">${groups}</div>${homework}`);
}

/** @param {Event} event */
function copyLink(event) {
  /** @type {HTMLInputElement} */ (control(event).previousElementSibling).select();
  // navigator.clipboard is missing on a classroom server that has no TLS.
  if (document.execCommand("copy")) say({ text: "Link copied." });
}

function share() {
  if (!spec.value) return nothing;
  const hidden = toHide.value ?? options.hide.value.split(",").filter(Boolean);
  const boxes = Object.entries(HIDEABLE).map(([name, label]) =>
    checkbox(label, hidden.includes(name), (on) => {
      toHide.value = on ? [...hidden, name] : hidden.filter((other) => other !== name);
    }),
  );
  const content = html`<div class="stack share">
    <h3>A link to this set-up</h3>
    <p>It opens the same starting network, with the same settings.</p>
    <div class="copy">
      <input readonly aria-label="Link to this set-up" .value=${addressOf(spec.value, { hide: hidden.join(",") })} />
      <button class="button" @click=${copyLink}>Copy</button>
    </div>
    <details><summary>Hide controls from whoever opens it</summary><div class="boxes">${boxes}</div></details>
  </div>`;
  return menu("share", "Share", content);
}

export const startMenus = () =>
  show("menus", () => [offered("examples") ? examples() : nothing, share()]);
