/** In place of the boundary: the confusion matrix, the worst mistakes, and a pad to draw on. */
import { html, nothing, ref } from "../../vendor/lit.js";
import { effect, signal } from "../../vendor/signals.js";
import { palette, picture, shade } from "../common/colours.js";
import { show } from "../common/dom.js";
import { shortNames } from "../common/names.js";
import { segmented } from "../common/widgets.js";
import { drawing, follow } from "../run/options.js";
import { latest, plane, setup } from "../run/state.js";
import { rowsOf } from "../run/wire.js";
import { padView } from "./pad.js";

/** @import {Frame, Setup, Tensor} from "../run/types.js" */

const tab = signal("confusion");

/** @param {Tensor} counts @param {string[]} names */
function confusion(counts, names) {
  const cells = (/** @type {number[]} */ row, /** @type {number} */ actual) => {
    const total = row.reduce((sum, count) => sum + count) || 1;
    return row.map(
      (count, guess) =>
        html`<td class=${guess === actual ? "right" : "wrong"} .style=${`--share: ${50 * Math.sqrt(count / total)}%`}>${count || nothing}</td>`,
    );
  };
  const short = shortNames(names, 4);
  return html`<table class="confusion">
    <caption>A row is the true class, a column the guess</caption>
    <tr><td></td>${short.map((name, k) => html`<th scope="col" data-tip=${names[k]}>${name}</th>`)}</tr>
    ${rowsOf(counts).map((row, actual) => html`<tr><th scope="row" data-tip=${names[actual]}>${short[actual]}</th>${cells(row, actual)}</tr>`)}
  </table>`;
}

/** @param {Frame} scored @param {Setup} run */
function mistakes({ arrays: { mistakes: list, mistake_images: pixels } }, { outputs }) {
  if (!list?.shape[0]) return html`<p class="aside">No mistakes.</p>`;
  const [side, { inkRamp }] = [pixels?.shape[1] ?? 0, palette.value];
  const short = shortNames(outputs, 10);
  const buttons = rowsOf(list).map(([row, actual, guess], n) => {
    /** @param {Element | undefined} canvas */
    const paint = (canvas) =>
      pixels &&
      canvas instanceof HTMLCanvasElement &&
      picture(side, side, (i) => shade(inkRamp, pixels.data[n * side * side + i] / 255), canvas);
    const label = `Example ${row + 1}: ${outputs[actual]}, taken for ${outputs[guess]}`;
    return html`<button data-tip=${label} @click=${() => follow(row)}><span class="hidden-text">${label}</span>
      ${pixels ? html`<canvas ${ref(paint)}></canvas>` : nothing}${short[actual]}→${short[guess]}
    </button>`;
  });
  return html`<div class="mistakes" role="group" aria-label="The worst mistakes">${buttons}</div>`;
}

function gallery() {
  const [run, scored] = [setup.value, latest.confusion.value];
  if (!run || plane.value) return nothing;
  if (!scored?.arrays.confusion)
    return html`<p class="aside">There are too many inputs to draw on a plane.</p>`;
  const choose = (/** @type {string} */ name) => {
    tab.value = name;
  };
  const tabs = run.image_side
    ? segmented("Show", { confusion: "Mistakes", draw: "Draw a digit" }, tab.value, choose)
    : nothing;
  if (run.image_side && tab.value === "draw") return [tabs, padView(run)];
  return [tabs, confusion(scored.arrays.confusion, run.outputs), mistakes(scored, run)];
}

export function startGallery() {
  // A link or a file may bring a drawing with it.
  effect(() => {
    if (drawing.value) tab.value = "draw";
  });
  show("gallery", gallery);
}
