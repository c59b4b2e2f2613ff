/** The Health tab, and the notices that lead to it. */
import { html, nothing, svg } from "../../../vendor/lit.js";
import { significant } from "../../common/format.js";
import { layerNumber } from "../../run/notation.js";
import { offered, setOption } from "../../run/options.js";
import { latest } from "../../run/state.js";

/** @param {import("../../models.js").Notice} notice */
function where({ layers }) {
  const numbers = layers.map(layerNumber);
  if (!numbers.length) return "";
  return numbers.length > 3
    ? `in ${numbers.length} layers`
    : `in layer${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
}

export function noticeChips() {
  if (!offered("health")) return nothing;
  return (latest.notices.value?.notices ?? []).map(
    (notice) =>
      html`<button class="notice" data-tip=${notice.text} @click=${() => setOption("tab")("health")}>${notice.title} ${where(notice)}</button>`,
  );
}

/** @param {import("../../models.js").Histogram} histogram @param {string} direction @param {string} label */
function bars({ counts, low, high }, direction, label) {
  const most = Math.max(...counts) || 1;
  const ends = [low, high].map((end) => significant(end, 2));
  return html`<td class="histogram ${direction}">
    <svg viewBox="0 0 ${counts.length} 1" preserveAspectRatio="none" role="img" aria-label="${label}, from ${ends.join(" to ")}">
      ${counts.map((count, i) => svg`<rect x=${i + 0.08} width="0.84" y=${1 - count / most} height=${count / most} />`)}
    </svg>
    <small aria-hidden="true">${ends.map((end) => html`<span>${end}</span>`)}</small>
  </td>`;
}

export function healthView() {
  const notices = latest.notices.value?.notices ?? [];
  const layers = latest.histograms.value?.histograms ?? [];
  return html`
    ${notices.length ? nothing : html`<p class="story">Nothing looks wrong.</p>`}
    ${notices.map((notice) => html`<p class="advice"><b>${notice.title} ${where(notice)}.</b> ${notice.text}</p>`)}
    <table class="histograms">
      <tr><td></td>${layers.map((_, index) => html`<th scope="col">Layer ${layerNumber(index + 2)}</th>`)}</tr>
      <tr><th scope="row">Activations</th>${layers.map((layer) => bars(layer.activations, "forward", "Activations"))}</tr>
      <tr><th scope="row">Gradients</th>${layers.map((layer) => bars(layer.gradient, "backward", "Gradients"))}</tr>
    </table>`;
}
