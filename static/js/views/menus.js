/** The menus at the top of the page. */
import { html, nothing } from "../../vendor/lit.js";
import { computed, effect, signal } from "../../vendor/signals.js";
import { show } from "../common/dom.js";
import { post } from "../common/http.js";
import { complain } from "../common/toast.js";
import { checkbox, copyBox, item, menu } from "../common/widgets.js";
import { addressOf } from "../run/address.js";
import { catalogue } from "../run/catalogue.js";
import { HIDEABLE } from "../run/controls.js";
import { borrowed, offered, options, subject } from "../run/options.js";
import { restart, thisMoment } from "../run/session.js";
import { edits, frame, spec } from "../run/state.js";
import { exportMenu } from "./export/menu.js";
import { chooseFile } from "./own/files.js";

/** The controls that the shared link hides; null until it differs from this page. */
const toHide = signal(/** @type {string[] | null} */ (null));

/** The short link to a moment, once one has been made. */
const momentLink = signal("");

function examples() {
  const presets = Object.values(catalogue.presets);
  /** @param {import("../run/catalogue.js").Preset} preset */
  const line = ({ label, about, spec: chosen, options: suited }) =>
    item(label, about, () => {
      for (const [name, text] of Object.entries(suited)) options[name].value = text;
      restart(chosen, `Opened ${label}.`);
    });
  const groups = [...new Set(presets.map(({ group }) => group))].map(
    (group) =>
      html`<div class="stack"><h2>${group}</h2>${presets.filter((p) => p.group === group).map(line)}</div>`,
  );
  const own = html`<div class="columns own">
    ${item("Type in your own…", "The weights and examples of a homework problem.", async () => (await import("./homework.js")).openHomework())}
    ${item("Open a file…", "A saved run, weights, or a table of data.", chooseFile)}
  </div>`;
  return menu("examples", "Examples", html`<div class="columns">${groups}</div>${own}`);
}

/** @param {string} hide */
async function shareMoment(hide) {
  try {
    const { id } = await post("api/links", await thisMoment(hide));
    momentLink.value = `${location.origin}${location.pathname}#link=${id}`;
  } catch (error) {
    complain(error);
  }
}

function share() {
  if (!spec.value || borrowed.value) return nothing;
  const hidden = toHide.value ?? options.hide.value.split(",").filter(Boolean);
  const hide = hidden.join(",");
  const boxes = Object.entries(HIDEABLE).map(([name, label]) =>
    checkbox(label, hidden.includes(name), (on) => {
      toHide.value = on ? [...hidden, name] : hidden.filter((other) => other !== name);
    }),
  );
  const content = html`<div class="stack share">
    <h2>This moment</h2>
    <p>The weights, data, step and selection, kept on this server. Whoever opens it works on a copy.</p>
    ${momentLink.value ? copyBox("Link to this moment", momentLink.value) : html`<div class="copy"><button class="button primary" @click=${() => shareMoment(hide)}>Make a short link</button></div>`}
    <h2>This set-up</h2>
    <p>The same starting network and settings.</p>
    ${copyBox("Link to this set-up", addressOf(spec.value, { hide }))}
    <details><summary>Hide controls from whoever opens it</summary><div class="boxes">${boxes}</div></details>
  </div>`;
  return menu("share", "Share", content);
}

export function startMenus() {
  show("menus", () => [
    offered("examples") ? examples() : nothing,
    offered("export") ? exportMenu() : nothing,
    share(),
  ]);
  const place = computed(() => `${frame.value?.step} ${frame.value?.phase}`);
  effect(() => {
    void [place.value, spec.value, edits.value, subject.value, toHide.value];
    momentLink.value = "";
  });
}
