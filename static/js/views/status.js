/** Says so when the lab is not simply running: connecting, reconnecting, busy or diverged. */
import { html, nothing } from "../../vendor/lit.js";
import { show } from "../common/dom.js";
import { whole } from "../common/format.js";
import { catalogue } from "../run/catalogue.js";
import { change } from "../run/changes.js";
import { withValues } from "../run/fields.js";
import { offered } from "../run/options.js";
import { latestSpec, restart } from "../run/session.js";
import { link, refusal, socketQuery } from "../run/socket.js";
import { frame, setup, tuning } from "../run/state.js";

/** @param {import("../run/types.js").Frame} last */
function diverged(last) {
  const rate = Number(((tuning.value?.learning_rate ?? 0) / 10).toPrecision(6));
  const retry = html`<button class="button" @click=${() => restart(withValues(latestSpec(), { rate }))}>Start over with α = ${rate}</button>`;
  return html`<div class="banner error" role="alert">
    <span><b>Training blew up.</b> The updates overshot further and further, until the numbers were
      too large to store. This is step ${whole(last.step)}, the last finite one. Try a smaller
      learning rate, penalty or weight scale.</span>
    ${offered("rate") ? retry : nothing}
  </div>`;
}

/** @param {string} text */
const waiting = (text) => html`<div class="banner waiting" role="status">${text}</div>`;

function status() {
  if (link.value === "refused") return waiting(refusal.value);
  if (link.value === "lost") {
    const kept = setup.value ? " Your run will go on from here." : "";
    return waiting(`The server cannot be reached. Trying again…${kept}`);
  }
  const last = frame.value;
  if (!last)
    return waiting(
      socketQuery.has("watch") ? "Waiting for this student to open the lab…" : "Connecting…",
    );
  if (last.busy) return waiting("Working towards that step…");
  return last.diverged ? diverged(last) : nothing;
}

/** Wrong numbers must never pass for right ones. */
function mistake() {
  /** @type {string[]} */
  const ids = setup.value?.spec.training.mistakes ?? [];
  if (!ids.length) return nothing;
  const said = ids.map((id) => catalogue.mistakes[id].does).join(" ");
  return html`<div class="banner error" role="status">
    <span><b>This backward pass is wrong on purpose.</b> ${said}</span>
    ${offered("mistakes") ? html`<button class="link" @click=${() => change({ mistakes: [] })}>Put it right</button>` : nothing}
  </div>`;
}

export function startStatus() {
  show("status", status);
  show("mistake", mistake);
}
