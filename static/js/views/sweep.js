/** Trains this set-up many times over, to show the spread; any of them can then be opened. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { frameChart, lineChart, spanOf } from "../common/chart.js";
import { dialogById, messageOf, range, remPixels, show } from "../common/dom.js";
import { counted, percent, significant, tick } from "../common/format.js";
import { call, get, post } from "../common/http.js";
import { typedCount } from "../common/typed-number.js";
import { dialogActions, faultLine, item, menu, textBox } from "../common/widgets.js";
import { withValues } from "../run/fields.js";
import { offered } from "../run/options.js";
import { latestSpec, openMoment } from "../run/session.js";
import { frame } from "../run/state.js";

/**
 * @typedef {{params: Record<string, number>, status: string, train_loss: number, train_accuracy: number | null, test_accuracy: number | null}} Result
 * @typedef {{epochs: number[], train_loss: number[]}} History
 * @typedef {{kind: keyof typeof KINDS, epochs: number, progress: number, fault?: string, id?: string, results?: Result[], histories?: History[]}} State
 */

const KINDS = {
  seeds: {
    title: "Try 100 seeds",
    about: "How much does the start matter?",
    name: "Seed",
    grid: { seed: range(100) },
  },
  rates: {
    title: "Try learning rates",
    about: "From far too small to far too large.",
    name: "α",
    grid: {
      "training.learning_rate": [1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30],
    },
  },
};
const POLL_MILLISECONDS = 150;
const dialog = dialogById("sweep");
const state = signal(/** @type {State | null} */ (null));
const pointedAt = signal(-1);
/** Stops the sweep on show, and frees the server of it. */
let discard = () => {};

/** @param {State["kind"]} kind @param {number} epochs */
async function start(kind, epochs) {
  discard();
  const abort = new AbortController();
  discard = () => abort.abort();
  /** @param {Partial<State>} news */
  const tell = (news) => {
    if (!abort.signal.aborted) state.value = { kind, epochs, progress: 0, ...news };
  };
  tell({});
  try {
    const spec = kind === "seeds" ? withValues(latestSpec(), { theta: null }) : latestSpec();
    const { id, token } = await post("api/sweeps", { spec, epochs, grid: KINDS[kind].grid });
    const how = {
      method: "DELETE",
      headers: { Authorization: `Bearer ${token}` },
      keepalive: true,
    };
    const remove = () => call(`api/sweeps/${id}`, how).catch(() => {});
    if (abort.signal.aborted) remove();
    abort.signal.addEventListener("abort", remove);
    let sweep = await get(`api/sweeps/${id}`, abort.signal);
    while (["queued", "running"].includes(sweep.status)) {
      tell({ progress: sweep.progress });
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      sweep = await get(`api/sweeps/${id}`, abort.signal);
    }
    if (sweep.status !== "done") throw new Error(sweep.error ?? `The sweep has ${sweep.status}.`);
    tell({
      id,
      results: sweep.results,
      histories: await get(`api/sweeps/${id}/histories`, abort.signal),
    });
  } catch (error) {
    tell({ fault: messageOf(error) });
  }
}

/** @param {History[]} histories @param {number} epochs */
function spread(histories, epochs) {
  const rem = remPixels();
  const lines = histories.map((history, index) => ({
    style: index === pointedAt.value ? "picked" : "faint",
    points: history.epochs.map((epoch, i) => [epoch, history.train_loss[i]]),
  }));
  // A run that blew up would flatten all the others.
  const ceiling = 10 * Math.max(...histories.map(({ train_loss }) => train_loss[0]));
  const losses = histories
    .flatMap(({ train_loss }) => train_loss)
    .filter((loss) => loss <= ceiling);
  const size = { width: dialog.clientWidth - 2.2 * rem, height: 14 * rem, rem };
  const axes = frameChart(size, { low: 0, high: epochs }, spanOf(losses, true));
  return html`<div class="spread-chart">${lineChart(axes, "Each run's training loss against epochs", lines)}</div>`;
}

/** @param {State} now @param {Result[]} results */
function outcomes({ kind, id }, results) {
  const { name } = KINDS[kind];
  const ranked = results.toSorted((a, b) => a.train_loss - b.train_loss);
  const buttons = (kind === "seeds" ? ranked : results).map((result) => {
    const [index, [value]] = [results.indexOf(result), Object.values(result.params)];
    const accuracy = result.test_accuracy ?? result.train_accuracy;
    const loss = result.status === "diverged" ? "blew up" : significant(result.train_loss, 2);
    const label = `${name} ${tick(value)}`;
    const openIt = async () => {
      const snapshot = await get(`api/sweeps/${id}/${index}/snapshot`);
      dialog.close();
      await openMoment({ snapshot }, `Opened ${label}.`);
    };
    const point = () => {
      pointedAt.value = index;
    };
    const fail = (/** @type {unknown} */ error) => {
      state.value = state.value && { ...state.value, fault: messageOf(error) };
    };
    return html`<button class=${result.status} @click=${() => openIt().catch(fail)} @pointerenter=${point} @focus=${point}>
      <small>${label}</small><b>${loss}</b>${accuracy === null || result.status === "diverged" ? nothing : html`<small>${percent(accuracy)}</small>`}</button>`;
  });
  const [best, middle, worst] = [0, ranked.length >> 1, ranked.length - 1].map((i) =>
    significant(ranked[i].train_loss, 2),
  );
  const diverged = results.filter(({ status }) => status === "diverged").length;
  return html`<p>Training loss from ${best} to ${worst}, with a median of ${middle}.${diverged ? ` ${counted(diverged, "run")} blew up.` : ""} Click one to open it.</p>
    <div class="outcomes">${buttons}</div>`;
}

function view() {
  const now = state.value;
  if (!now) return nothing;
  const { kind, epochs, progress, fault, results, histories, id } = now;
  const again = (/** @type {string} */ text) => {
    try {
      if (dialog.open) start(kind, typedCount(text));
    } catch (error) {
      state.value = { ...now, fault: `Epochs: ${messageOf(error)}` };
    }
  };
  return html`<div class="stack">
    <h2 tabindex="-1" autofocus>${KINDS[kind].title}</h2>
    ${results && histories ? [spread(histories, epochs), outcomes(now, results)] : fault ? nothing : html`<progress aria-label="Training" value=${progress}></progress>`}
    ${faultLine(fault ?? "")}
    ${dialogActions(
      html`<label>Epochs ${textBox("Epochs for each run", String(epochs), again, { numeric: true })}</label>
        ${id ? html`<a href="api/sweeps/${id}/results.csv" download>Results as CSV</a>` : nothing}`,
      nothing,
      "Close",
    )}
  </div>`;
}

export function sweepMenu() {
  if (!offered("sweeps")) return nothing;
  const kinds = /** @type {State["kind"][]} */ (Object.keys(KINDS));
  const items = kinds.map((kind) =>
    item(KINDS[kind].title, KINDS[kind].about, () => {
      start(kind, frame.peek()?.epoch || 100);
      dialog.showModal();
    }),
  );
  return menu("sweeps", "Try many", items, { style: "link" });
}

export function startSweep() {
  show("sweep", view);
  dialog.addEventListener("close", () => discard());
  addEventListener("pagehide", () => discard());
}
