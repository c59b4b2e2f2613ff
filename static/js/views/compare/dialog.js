/** The pinned runs together: their curves on one chart, their boundaries, and what differs. */
import { html, nothing, svg } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { frameChart, lineChart, spanOf } from "../../common/chart.js";
import { byId, dialogById, show, sizeOf } from "../../common/dom.js";
import { significant, whole } from "../../common/format.js";
import { checkbox, segmented } from "../../common/widgets.js";
import { hasBlownUp } from "../../run/blow-up.js";
import { differing } from "../../run/differences.js";
import { options, setOption } from "../../run/options.js";
import { openRun } from "../../run/session.js";
import { miniature } from "../boundary/miniature.js";
import { compared, needsEvery, scoreOf } from "./compared.js";

/** @typedef {(typeof compared.value)[number]} Compared @typedef {Compared & {portrait: import("./compared.js").Portrait}} Ready */

const dialog = dialogById("comparison");
const size = sizeOf(byId("comparison-chart"));
const series = signal("train");
const isFull = signal(false);

export function openComparison() {
  needsEvery.value = true;
  if (!dialog.open) dialog.showModal();
}

const ready = () => /** @type {Ready[]} */ (compared.value.filter(({ portrait }) => portrait));
const hasTests = () => ready().some(({ portrait }) => portrait.now.test_loss !== null);

/** @param {Compared} run */
const badge = ({ letter, colour }) => html`<b class="letter ${colour}">${letter}</b>`;

function header() {
  const choose = (/** @type {string} */ name) => {
    series.value = name;
  };
  const resize = () => {
    isFull.value = dialog.classList.toggle("full");
  };
  return html`<h2>Compare runs</h2>
    ${hasTests() ? segmented("Curves", { train: "Training loss", test: "Test loss" }, series.value, choose) : html`<span>Training loss</span>`}
    ${checkbox("Log scale", Boolean(options.log.value), setOption("log"))}
    <button class="button" aria-pressed=${isFull.value} @click=${resize}>${isFull.value ? "Show everything" : "Fill the screen"}</button>
    <button class="button" @click=${() => dialog.close()}>Close</button>`;
}

function chart() {
  const column = series.value === "test" && hasTests() ? 2 : 1;
  const runs = ready().filter(({ portrait }) => column === 1 || portrait.now.test_loss !== null);
  if (!runs.length || !needsEvery.value) return nothing;
  const lines = runs.map(({ colour, portrait }) => ({
    style: `pinned ${colour}`,
    points: portrait.curve.map((row) => [row[0], row[column]]),
  }));
  // A run that blew up would flatten all the others.
  const losses = lines.flatMap(({ points }) =>
    points.map(([, loss]) => loss).filter((loss) => !hasBlownUp(loss, points[0][1])),
  );
  const last = Math.max(1, ...runs.map(({ portrait }) => portrait.now.progress));
  const axes = frameChart(
    size.value,
    { low: 0, high: last },
    spanOf(losses, Boolean(options.log.value)),
  );
  /** @type {number[][]} */
  const taken = [];
  const letters = lines.map(({ points }, index) => {
    const [epoch, loss] = points[points.length - 1];
    let [x, y] = [axes.x.at(epoch), Math.max(axes.rem, axes.y.at(loss) - 0.4 * axes.rem)];
    // Curves often end together, and their letters then line up to the left.
    while (taken.some(([across, up]) => Math.hypot(across - x, up - y) < axes.rem)) x -= axes.rem;
    taken.push([x, y]);
    return svg`<text class="letter" x=${x} y=${y}>${runs[index].letter}</text>`;
  });
  return lineChart(axes, "Each run's loss against epochs", lines, letters);
}

/** @param {Compared} run */
function figure(run) {
  const { id, title, portrait, fault } = run;
  const open = async () => {
    dialog.close();
    await openRun(id);
  };
  const now = portrait?.now;
  const facts = now && `Epoch ${whole(now.epoch)} · ${now.diverged ? "blew up" : scoreOf(now)}`;
  return html`<figure>
    ${portrait ? miniature(portrait) : nothing}
    <figcaption>${badge(run)} <button class="link" data-tip="Open this run" @click=${open}>${title}</button>
      <small class=${fault ? "fault" : ""}>${fault ?? facts ?? "Drawing…"}</small></figcaption>
  </figure>`;
}

function table() {
  const runs = ready();
  if (runs.length < 2)
    return html`<p class="aside">Tick another run in My runs to compare this one with.</p>`;
  const rows = differing(runs.map(({ portrait }) => portrait.course));
  const losses = runs.map(({ portrait }) => significant(portrait.now.train_loss));
  /** @param {{label: string, texts: string[]}} row */
  const line = ({ label, texts }) =>
    html`<tr><th scope="row">${label}</th>${texts.map((text) => html`<td>${text}</td>`)}</tr>`;
  return html`<div class="sample" tabindex="0" role="group" aria-label="What differs"><table>
    <tr><th scope="col">${rows.length ? "What differs" : "No setting differs"}</th>${runs.map((run) => html`<th scope="col">${badge(run)}</th>`)}</tr>
    ${rows.map(line)}
    <tfoot>${line({ label: "Training loss", texts: losses })}</tfoot>
  </table></div>`;
}

show("comparison-header", header);
show("comparison-chart", chart);
show("comparison-runs", () =>
  needsEvery.value
    ? html`<div class="portraits">${compared.value.map(figure)}</div>${table()}`
    : nothing,
);
dialog.addEventListener("close", () => {
  needsEvery.value = dialog.open;
});
