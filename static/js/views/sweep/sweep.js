/** Has the server train this set-up many times over. The results stay until the next are asked for. */
import { signal } from "../../../vendor/signals.js";
import { messageOf, range } from "../../common/dom.js";
import { tick } from "../../common/format.js";
import { call, get, post } from "../../common/http.js";
import { catalogue } from "../../run/catalogue.js";
import { withValues } from "../../run/fields.js";

/**
 * @typedef {{params: Record<string, any>, status: string, train_loss: number, train_accuracy: number | null, test_accuracy: number | null}} Result
 * @typedef {{epochs: number[], train_loss: number[]}} History
 * @typedef {{kind: string, epochs: number, spec: import("../../models.js").Spec, seen: import("../../run/moment.js").Seen}} Asked
 * @typedef {Asked & {progress: number, fault?: string, id?: string, results?: Result[], histories?: History[]}} Sweep
 */

const { optimizer, activation } = catalogue.choices;

/** @type {Record<string, {title: string, about: string, label: (value: any) => string, grid: object}>} */
export const KINDS = {
  seeds: {
    title: "Try 100 seeds",
    about: "How much does the start matter?",
    label: (seed) => `Seed ${seed}`,
    grid: { seed: range(100) },
  },
  rates: {
    title: "Try learning rates",
    about: "From far too small to far too large.",
    label: (rate) => `α ${tick(rate)}`,
    grid: {
      "training.learning_rate": [1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30],
    },
  },
  optimisers: {
    title: "Try every optimiser",
    about: "From the same start, at the same learning rate.",
    label: (name) => optimizer[name],
    grid: { "training.optimizer": Object.keys(optimizer) },
  },
  activations: {
    title: "Try every activation",
    about: "In all the hidden layers, from the same start.",
    label: (name) => activation[name],
    grid: { "network.activation": Object.keys(activation) },
  },
};
const POLL_MILLISECONDS = 150;

export const sweep = signal(/** @type {Sweep | null} */ (null));
let underWay = new AbortController();

/** Stops the sweep, and frees the server of it. */
export function discard() {
  underWay.abort();
  sweep.value = null;
}

/** @param {Asked} asked */
export async function start({ kind, epochs, spec: given, seen }) {
  underWay.abort();
  underWay = new AbortController();
  const stop = underWay.signal;
  /** @param {Partial<Sweep>} news */
  const tell = (news) => {
    if (!stop.aborted) sweep.value = { kind, epochs, spec: given, seen, progress: 0, ...news };
  };
  tell({});
  try {
    const spec = kind === "seeds" ? withValues(given, { theta: null }) : given;
    const { id, token } = await post("api/sweeps", { spec, epochs, grid: KINDS[kind].grid });
    const how = {
      method: "DELETE",
      headers: { Authorization: `Bearer ${token}` },
      keepalive: true,
    };
    const remove = () => call(`api/sweeps/${id}`, how).catch(() => {});
    if (stop.aborted) remove();
    stop.addEventListener("abort", remove);
    let job = await get(`api/sweeps/${id}`, stop);
    while (["queued", "running"].includes(job.status)) {
      tell({ progress: job.progress });
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      job = await get(`api/sweeps/${id}`, stop);
    }
    if (job.status !== "done") throw new Error(job.error ?? `The sweep has ${job.status}.`);
    tell({ id, results: job.results, histories: await get(`api/sweeps/${id}/histories`, stop) });
  } catch (error) {
    tell({ fault: messageOf(error) });
  }
}

/** One result, to be looked at as the run that it came from was. @param {Sweep} from @param {number} index */
export const momentOfResult = async ({ id, seen }, index) => ({
  snapshot: await get(`api/sweeps/${id}/${index}/snapshot`),
  view: seen,
});
