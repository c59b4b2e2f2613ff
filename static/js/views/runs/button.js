/** The way into My runs, and the warning that a run is not being kept. */

import { html, nothing } from "../../../vendor/lit.js";
import { loaded } from "../../common/http.js";
import { complain } from "../../common/toast.js";
import { cards } from "../../keeping/shelf.js";
import { link } from "../../run/socket.js";

const openList = () => loaded(import("./list.js")).then((list) => list.openList(), complain);

export const runsButton = () => html`<button class="button" @click=${openList}>My runs</button>`;

export function unkeptWarning() {
  const loose = cards.value.filter(({ fault }) => fault);
  // A lost connection has a banner of its own, and storing is tried again when it is back.
  if (!loose.length || link.value !== "open") return nothing;
  const save = () =>
    loaded(import("./actions.js"))
      .then((actions) => actions.saveAsFile(loose[0]))
      .catch(complain);
  return html`<div class="banner error" role="status">
    <span><b>${loose.length > 1 ? `${loose.length} runs` : "A run"} will not be kept once this page closes.</b> ${loose[0].fault}</span>
    ${loose.length > 1 ? nothing : html`<button class="button" @click=${save}>Save it as a file</button>`}
    <button class="link" @click=${openList}>See My runs</button>
  </div>`;
}
