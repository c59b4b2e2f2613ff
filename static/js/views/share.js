/** The Share menu: a short link to this moment, the address of this set-up, and a frame of either. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { addressWith } from "../common/address.js";
import { whole } from "../common/format.js";
import { post } from "../common/http.js";
import { complain } from "../common/toast.js";
import { checkbox, copyBox, menu } from "../common/widgets.js";
import { HIDEABLE } from "../run/controls.js";
import { thisMoment } from "../run/moment.js";
import { borrowed, options } from "../run/options.js";
import { stagePanels } from "../run/panels.js";
import { addressOf } from "../run/set-up-link.js";
import { spec } from "../run/state.js";
import { panelChooser } from "./present/choosing.js";

/** The controls that the shared link hides; null until it differs from this page. */
const toHide = signal(/** @type {string[] | null} */ (null));

/** The panels of the embedded view; null until they are chosen. */
const framed = signal(/** @type {string[] | null} */ (null));

/**
 * The short link that has been asked for, with no address until the server has made it. Nearly
 * anything done outside the menu changes the moment, so it lasts only while the menu is open.
 */
const link = signal(/** @type {{address?: string, step?: number} | null} */ (null));

function forgetLink() {
  link.value = null;
}

/** @param {string} hide */
async function makeLink(hide) {
  const asked = {};
  link.value = asked;
  try {
    const moment = await thisMoment(hide);
    const { id } = await post("api/links", moment);
    const address = addressWith(`link=${id}`);
    if (link.value === asked) link.value = { address, step: moment.snapshot.step };
  } catch (error) {
    forgetLink();
    complain(error);
  }
}

/** @param {string} hide */
function shortLink(hide) {
  const { address, step = 0 } = link.value ?? {};
  if (!address)
    return html`<div class="copy"><button class="button primary" ?disabled=${Boolean(link.value)} @click=${() => makeLink(hide)}>Make a short link</button></div>`;
  return html`${copyBox("Link to this moment", address)}<p class="aside">It opens at step ${whole(step)}.</p>`;
}

/** The frame opens the short link once there is one, and until then the set-up. @param {string} setUp */
function embedding(setUp) {
  const address = link.value?.address ?? setUp;
  if (!address) return nothing;
  const panels = framed.value ?? stagePanels();
  const choose = (/** @type {string} */ listed) => {
    framed.value = listed.split(",");
  };
  const source = `${new URL("embed/", address)}${new URL(address).hash.replace(/&panels=[^&]*/, "")}&panels=${panels}`;
  const markup = `<iframe src="${source.replaceAll("&", "&amp;")}" title="Backprop Lab" width="100%" height="560" loading="lazy"></iframe>`;
  return html`<details><summary>Embed it in your notes</summary>
    <p>A live view of ${link.value?.address ? "this moment" : "this set-up"}, for any web page.</p>
    ${panelChooser(panels, choose, "Panels to embed")}${copyBox("HTML to embed", markup)}</details>`;
}

export function shareMenu() {
  if (!spec.value || borrowed.value) return nothing;
  const hidden = toHide.value ?? options.hide.value.split(",").filter(Boolean);
  const hide = hidden.join(",");
  const address = addressOf(spec.value, { hide });
  const boxes = Object.entries(HIDEABLE).map(([name, label]) =>
    checkbox(label, hidden.includes(name), (on) => {
      toHide.value = on ? [...hidden, name] : hidden.filter((other) => other !== name);
      forgetLink();
    }),
  );
  const content = html`<div class="stack share">
    <h2>This moment</h2>
    <p>The weights, data, step and selection, kept on this server. Whoever opens it works on a copy.</p>
    ${shortLink(hide)}
    <h2>This set-up</h2>
    <p>${address ? "The same starting network and settings." : "Its weights are too many for an address, so share a short link or a file."}</p>
    ${address ? copyBox("Link to this set-up", address) : nothing}
    ${embedding(address)}
    <details><summary>Hide controls from whoever opens it</summary><div class="boxes">${boxes}</div></details>
  </div>`;
  return menu("share", "Share", content, { onClose: forgetLink });
}
