/** Choosing the data and its inputs. */
import { html, nothing, svg } from "../../../vendor/lit.js";
import { computed, effect, signal } from "../../../vendor/signals.js";
import { CLASS_COLOURS } from "../../common/colours.js";
import { get, loaded } from "../../common/http.js";
import { complain } from "../../common/toast.js";
import { checkbox, closeMenu, item, menu, select } from "../../common/widgets.js";
import { builtInSet, catalogue } from "../../run/catalogue.js";
import { change } from "../../run/changes.js";
import { offered } from "../../run/options.js";
import { chooseData } from "../../run/problems.js";
import { spec as running } from "../../run/state.js";
import { chooseFile } from "../own/files.js";
import { row } from "./rows.js";

/** @import {ResolvedSpec, Setup} from "../../run/types.js" */

const FEATURED = ["circle", "xor", "moons", "spiral"];

/** The uploaded table that the run trains on, if it does. */
const table = signal(/** @type {import("../own/upload.js").Description | null} */ (null));

export function watchTable() {
  const id = computed(() => running.value?.data.upload);
  effect(() => {
    const abort = new AbortController();
    table.value = null;
    if (!id.value) return undefined;
    get(`api/datasets/${encodeURIComponent(id.value)}`, abort.signal).then(
      (description) => {
        table.value = description;
      },
      (error) => abort.signal.aborted || complain(error),
    );
    return () => abort.abort();
  });
}

/** @param {ResolvedSpec} spec */
export function targetChooser({ data }) {
  const columns = table.value?.columns;
  if (!columns) return nothing;
  const names = columns.filter(({ task }) => task).map(({ name }) => [name, name]);
  /** The inputs stay as they are, except that the old target may take the new one's place. @param {string} target */
  const choose = (target) => {
    const inputs = columns
      .filter(
        ({ name, reason }) => data.features?.includes(name) || (name === data.target && !reason),
      )
      .map(({ name }) => name)
      .filter((name) => name !== target);
    const task = columns.find(({ name }) => name === target)?.task;
    chooseData({ upload: data.upload, target, task, features: inputs.length ? inputs : undefined });
  };
  return row("target", select("Target", names, data.target ?? "", choose));
}

/** @param {import("../../run/catalogue.js").DataSet} set */
function thumbnail({ thumbnail: points, task }) {
  if (!points.length) {
    return html`<svg class="dots" viewBox="0 0 99 99" aria-hidden="true"><path class="digit" d="M14 30c8-14 28-10 22 4-2 6-8 10-13 12 22-4 22 32-11 25M56 27l32-2c-8 14-14 30-18 50" /></svg>`;
  }
  /** @type {Record<number, string>} */
  const paths = {};
  for (const [x, y, mark] of points) {
    const colour = task === "regression" ? Number(mark >= 50) : mark % CLASS_COLOURS;
    paths[colour] = `${paths[colour] ?? ""}M${x} ${99 - y}h.1`;
  }
  return html`<svg class="dots ${points.length < 10 ? "few" : ""}" viewBox="0 0 99 99" aria-hidden="true">
    ${Object.entries(paths).map(([colour, d]) => svg`<path class="class-${colour}" d=${d} />`)}
  </svg>`;
}

/** @param {string} builtin @param {ResolvedSpec} spec */
function setButton(builtin, spec) {
  const set = catalogue.data[builtin];
  const choose = (/** @type {Event} */ event) => {
    closeMenu(event);
    chooseData({ builtin });
  };
  return html`<button aria-pressed=${builtin === spec.data.builtin} data-tip=${set.about} @click=${choose}>${thumbnail(set)}${set.label}</button>`;
}

/** A few sets as pictures, and a menu of them all. @param {ResolvedSpec} spec */
export function setChooser(spec) {
  if (!offered("data")) return nothing;
  const name = builtInSet(spec.data)?.label ?? (spec.data.upload ? "Your table" : "Your points");
  const isFeatured = FEATURED.includes(spec.data.builtin ?? "");
  const draw = async () => (await loaded(import("../own/sketch.js"))).openSketch();
  const content = html`<div class="sets">${Object.keys(catalogue.data).map((builtin) => setButton(builtin, spec))}</div>
    <div class="sets-own">${item("Upload a table…", "CSV, Excel, .npz or .mat. Or drop or paste it anywhere.", chooseFile)}${item("Draw points…", "Place your own on the plane.", draw)}</div>`;
  const label = isFeatured ? "More sets, or your own" : name;
  return html`<div class="sets featured">${FEATURED.map((builtin) => setButton(builtin, spec))}</div>
    ${menu("sets", html`<span>${label}</span>`, content, { name: `Data set: ${isFeatured ? `${name}. ${label}` : name}`, style: "picker" })}`;
}

/** @param {ResolvedSpec} spec @param {Setup} setup */
export function inputChooser(spec, setup) {
  const columns = table.value?.columns.filter(({ name }) => name !== spec.data.target);
  const features =
    columns?.map(({ name }) => [name, name]) ??
    Object.entries(builtInSet(spec.data)?.features ?? {});
  if (!features.length) return nothing;
  const chosen = spec.data.features ?? [];
  const boxes = features.map(([name, label]) =>
    checkbox(label, chosen.includes(name), (on) => {
      const names = features.map(([other]) => other);
      change({ inputs: names.filter((other) => (other === name ? on : chosen.includes(other))) });
    }),
  );
  const listed = setup.inputs.join(", ");
  const short = listed.length > 12 || !listed ? `${chosen.length} chosen` : listed;
  const label = html`<span>${short}</span>`;
  const content = html`<div class="stack">${boxes}</div>`;
  return row(
    "inputs",
    menu("inputs", label, content, { name: `Inputs: ${short}`, style: "picker" }),
  );
}

/** @param {ResolvedSpec} spec */
export function regenerate(spec) {
  if (!offered("data_seed") || !spec.data.builtin) return nothing;
  return html`<button class="link" data-tip="Draw new points and a new split"
    @click=${() => change({ data_seed: (spec.data.seed + 1) % 2 ** 32 })}>Regenerate</button>`;
}
