/** Try many: the spread of a sweep's results, any of which can be opened or ticked to compare. */

import { html, live, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { frameChart, lineChart, spanOf } from "../../common/chart.js";
import { control, dialogById, messageOf, show, sizeOf } from "../../common/dom.js";
import { counted, significant } from "../../common/format.js";
import { loaded } from "../../common/http.js";
import { typedCount } from "../../common/typed-number.js";
import { dialogActions, faultLine, textBox } from "../../common/widgets.js";
import { tagOf } from "../../keeping/keeper.js";
import { MOST_PINS, pin, pins } from "../../keeping/pins.js";
import { cardOf, keep, rename } from "../../keeping/shelf.js";
import { hasBlownUp } from "../../run/blow-up.js";
import { ownView } from "../../run/moment.js";
import { latestSpec, openMoment } from "../../run/session.js";
import { frame } from "../../run/state.js";
import { frameOf, scoreOf } from "../compare/compared.js";
import { discard, KINDS, momentOfResult, start, sweep } from "./sweep.js";

/** @import {Sweep} from "./sweep.js" */

const dialog = dialogById("sweep");
const room = sizeOf(dialog);
const pointedAt = signal(-1);

/** @param {unknown} error */
function fail(error) {
  sweep.value = sweep.value && { ...sweep.value, fault: messageOf(error) };
}

/** @param {Sweep} now */
function rowsOf({ kind, results = [], histories = [] }) {
  return results.map((result, index) => ({
    ...result,
    index,
    label: KINDS[kind].label(Object.values(result.params)[0]),
    history: histories[index],
    blewUp:
      result.status === "diverged" || hasBlownUp(result.train_loss, histories[index].train_loss[0]),
  }));
}

/** @typedef {ReturnType<typeof rowsOf>[number]} Row */

/** @param {Row[]} rows @param {number} epochs */
function spread(rows, epochs) {
  const { width, rem } = room.value;
  const lines = rows.map(({ history, index }) => ({
    style: index === pointedAt.value ? "picked" : "faint",
    points: history.epochs.map((epoch, i) => [epoch, history.train_loss[i]]),
  }));
  // A run that blew up would flatten all the others.
  const losses = rows.flatMap(({ history, blewUp }) =>
    history.train_loss.slice(0, blewUp ? 1 : undefined),
  );
  const size = { width, height: 14 * rem, rem };
  const axes = frameChart(size, { low: 0, high: epochs }, spanOf(losses, true));
  return html`<p class="aside">Training loss, on a log scale, against epochs</p>
    <div class="spread-chart">${lineChart(axes, "Each run's training loss against epochs", lines)}</div>`;
}

/** A result has one id in My runs, however often it is ticked. @param {Sweep} now @param {Row} row */
const idOf = ({ id = "" }, { index }) => `${id.slice(0, 12)}-${index}`;

/** @param {Sweep} now @param {Row} row @param {boolean} on */
async function tick(now, row, on) {
  const id = idOf(now, row);
  pin(id, on);
  if (!on || cardOf(id)) return;
  try {
    const moment = await momentOfResult(now, row.index);
    const { summary = null } = await frameOf(moment);
    await keep(id, { moment, summary, tag: tagOf(moment.snapshot.spec.data) });
    // Nothing else in a run's title tells one seed from another.
    if (now.kind === "seeds") await rename(id, row.label);
  } catch (error) {
    pin(id, false);
    throw error;
  }
}

/** @param {Sweep} now @param {Row} row */
function outcome(now, row) {
  const { index, label, blewUp, train_loss: loss, train_accuracy: accuracy } = row;
  const openIt = async () => {
    const moment = await momentOfResult(now, index);
    dialog.close();
    await openMoment(moment, `Opened ${label}.`);
  };
  const point = () => {
    pointedAt.value = index;
  };
  const isTicked = pins.value.includes(idOf(now, row));
  return html`<div class=${blewUp ? "diverged" : ""} @pointerenter=${point} @focusin=${point}>
    <button @click=${() => openIt().catch(fail)}>
      <small>${label}</small>${blewUp ? html`<b>blew up</b>` : html`<span><small>loss</small> <b>${significant(loss, 2)}</b></span>`}
      ${accuracy === null || blewUp ? nothing : html`<small>${scoreOf(row)}</small>`}
    </button>
    <input type="checkbox" aria-label="Compare ${label}" .checked=${live(isTicked)} ?disabled=${!isTicked && pins.value.length >= MOST_PINS}
      @change=${(/** @type {Event} */ event) => tick(now, row, control(event).checked).catch(fail)} />
  </div>`;
}

/** @param {Sweep} now */
function outcomes(now) {
  const rows = rowsOf(now);
  const ranked = rows.toSorted((a, b) => a.train_loss - b.train_loss);
  const losses = ranked.filter(({ blewUp }) => !blewUp).map((row) => row.train_loss);
  const [low, high] = [Math.floor, Math.ceil].map(
    (round) => losses[round((losses.length - 1) / 2)],
  );
  const [best, middle, worst] = [losses[0], (low + high) / 2, losses.at(-1)].map((loss) =>
    significant(loss ?? 0, 2),
  );
  const sentences = [
    losses.length && `Training loss from ${best} to ${worst}, with a median of ${middle}.`,
    losses.length < rows.length && `${counted(rows.length - losses.length, "run")} blew up.`,
    `Click one to open it, or tick up to ${MOST_PINS} to compare.`,
  ];
  return html`${spread(rows, now.epochs)}<p>${sentences.filter(Boolean).join(" ")}</p>
    <div class="outcomes">${(now.kind === "seeds" ? ranked : rows).map((row) => outcome(now, row))}</div>`;
}

function view() {
  const now = sweep.value;
  if (!now) return nothing;
  const { kind, epochs, progress, fault, results, id } = now;
  const again = (/** @type {string} */ text) => {
    try {
      if (dialog.open) start({ ...now, epochs: typedCount(text) });
    } catch (error) {
      fail(`Epochs: ${messageOf(error)}`);
    }
  };
  const compare = () =>
    loaded(import("../compare/dialog.js")).then((all) => all.openComparison(), fail);
  return html`<div class="stack">
    <h2 tabindex="-1" autofocus>${KINDS[kind].title}</h2>
    ${results ? outcomes(now) : fault ? nothing : html`<progress aria-label="Training" value=${progress}></progress>`}
    ${faultLine(fault ?? "")}
    ${dialogActions(
      html`<label>Epochs ${textBox("Epochs for each run", String(epochs), again, { numeric: true })}</label>
        ${id ? html`<a href="api/sweeps/${id}/results.csv" download>Results as CSV</a>` : nothing}`,
      html`<button class="button primary" ?disabled=${pins.value.length < 2} @click=${compare}>Compare</button>`,
      "Close",
    )}
  </div>`;
}

export const showResults = () => dialog.showModal();

/** @param {string} kind */
export function openSweep(kind) {
  start({ kind, epochs: frame.peek()?.epoch || 100, spec: latestSpec(), seen: ownView() });
  dialog.showModal();
}

show("sweep", view);
dialog.addEventListener("close", () => sweep.peek()?.results || dialog.open || discard());
addEventListener("pagehide", discard);
