/** Says so when the lab is not simply running: connecting, reconnecting, busy or diverged. */
import { html, nothing } from "../../vendor/lit.js";
import { show } from "../common/dom.js";
import { whole } from "../common/format.js";
import { change } from "../run/changes.js";
import { offered } from "../run/options.js";
import { link, refusal, shortage, socketQuery } from "../run/socket.js";
import { frame, setup, tuning } from "../run/state.js";
import { mistakesMade, WRONG_ON_PURPOSE } from "./narration.js";
import { unkeptWarning } from "./runs/button.js";

/** @param {import("../run/types.js").Frame} last */
function diverged(last) {
  const rate = Number(((tuning.value?.learning_rate ?? 0) / 10).toPrecision(6));
  const retry = html`<button class="button" @click=${() => change({ rate })}>Start over with α = ${rate}</button>`;
  return html`<div class="banner error" role="alert">
    <span><b>Training blew up.</b> The updates overshot further and further, until the numbers were
      too large to store. This is step ${whole(last.step)}, the last finite one. Try a smaller
      learning rate, penalty or weight scale.</span>
    ${offered("rate") ? retry : nothing}
  </div>`;
}

/** @param {string} text */
const waiting = (text) => html`<div class="banner waiting" role="status">${text}</div>`;

/** Why there is nothing to draw yet. A teacher's own lab is watched under the class's id. */
function awaited() {
  if (!socketQuery.has("watch")) return "Connecting…";
  return socketQuery.get("watch") === socketQuery.get("teach")
    ? "Waiting for the teacher's lab…"
    : "Waiting for this student to open the lab…";
}

function status() {
  if (link.value === "refused")
    return waiting(refusal.value || "This student is no longer in the class.");
  const kept = setup.value ? " Your run will go on from here." : "";
  if (shortage.value) return waiting(`${shortage.value}. This page keeps trying.${kept}`);
  if (link.value === "lost") return waiting(`The server cannot be reached. Trying again…${kept}`);
  const last = frame.value;
  if (!last) return waiting(awaited());
  if (last.busy) return waiting("Working towards that step…");
  return last.diverged ? diverged(last) : nothing;
}

/** Wrong numbers must never pass for right ones. */
function mistake() {
  const said = setup.value && mistakesMade(setup.value);
  if (!said) return nothing;
  return html`<div class="banner error" role="status">
    <span><b>${WRONG_ON_PURPOSE}</b> ${said}</span>
    ${offered("mistakes") ? html`<button class="link" @click=${() => change({ mistakes: [] })}>Put it right</button>` : nothing}
  </div>`;
}

export function startStatus() {
  show("status", status);
  show("mistake", mistake);
  show("unkept", unkeptWarning);
}
