/** Shows how a table was read, and lets that be corrected before training on it. */
import { html, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { dialogById, messageOf, range, show } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { upload } from "../../common/http.js";
import { takeComplaint } from "../../common/toast.js";
import {
  checkbox,
  dialogActions,
  faultLine,
  labelled,
  select,
  textBox,
} from "../../common/widgets.js";
import { catalogue } from "../../run/catalogue.js";
import { chooseData } from "../../run/problems.js";

/**
 * @typedef {NonNullable<import("../../models.js").Data["task"]>} Task
 * @typedef {{name: string, kind: string, missing: number, distinct: number, selected: boolean, reason: string | null, task: Task | null}} Column
 * @typedef {{rows: number, columns: Column[]}} Description
 * @typedef {Description & {format: string, separator: string | null, decimal: string | null, header_row: number | null,
 *   na: string | null, sheet: string | null, sheets: string[], target: string | null, sample: (string | null)[][], notes: string[]}} Preview
 * @typedef {{target?: string, task?: Task, ticks: Map<string, boolean>}} Chosen
 *   What the person chose, by column name. It outlives a new reading of the file.
 * @typedef {{file: File, corrections: Record<string, string>, preview?: Preview, chosen: Chosen,
 *   firstColumn: number, fault: string, busy: boolean, id?: string}} State
 */

const SEPARATORS = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar"],
  ["blanks", "Blanks"],
];
const MEANINGS_OF_NA = [
  ["missing", "Missing"],
  ["category", "A category"],
];
const COLUMNS_AT_ONCE = 60;
const dialog = dialogById("upload");
const state = signal(/** @type {State | null} */ (null));

/** @param {Partial<State>} changes */
function update(changes) {
  state.value = state.value && { ...state.value, ...changes };
}

/** Whether the dialog still shows this reading, so that a late answer is wanted. @param {State} asked */
const isCurrent = (asked) => dialog.open && state.value?.corrections === asked.corrections;

/** The person's choices where this reading allows them, and its own suggestions elsewhere. @param {State} now */
function choices({ preview, chosen }) {
  const columns = preview?.columns ?? [];
  const named = (/** @type {unknown} */ wanted) =>
    columns.find(({ name, task }) => task && name === wanted);
  const column = named(chosen.target) ?? named(preview?.target);
  const target = column?.name ?? "";
  const isChosen = target === chosen.target && column?.kind === "number";
  const inputs = columns
    .filter(({ name, reason }) => name !== target && (chosen.ticks.get(name) ?? !reason))
    .map(({ name }) => name);
  return { target, inputs, task: (isChosen && chosen.task) || column?.task || "classes" };
}

/** @param {State} asked */
async function read(asked) {
  state.value = { ...asked, fault: "", busy: true, id: undefined };
  const query = new URLSearchParams({ ...asked.corrections, preview: "true" });
  const outcome = await upload(`api/datasets?${query}`, asked.file).then(
    (preview) => ({ preview }),
    (error) => ({ preview: undefined, fault: messageOf(error) }),
  );
  if (isCurrent(asked)) update({ ...outcome, firstColumn: 0, busy: false });
}

/** @param {File} file */
export async function previewTable(file) {
  const chosen = { ticks: new Map() };
  const reading = read({ file, corrections: {}, chosen, firstColumn: 0, fault: "", busy: true });
  if (!dialog.open) dialog.showModal();
  await reading;
}

/** @param {State} now */
async function train(now) {
  const { target, task, inputs } = choices(now);
  const address = `api/datasets?${new URLSearchParams(now.corrections)}`;
  let fault = "";
  update({ busy: true, fault });
  try {
    const id = now.id ?? (await upload(address, now.file)).id;
    if (!isCurrent(now)) return;
    update({ id });
    // The run is about to be replaced, so from here on there is nothing left to cancel.
    dialog.close();
    if (await chooseData({ upload: id, target, task, features: inputs })) return;
    if (state.value?.corrections !== now.corrections) return;
    fault = takeComplaint();
    dialog.showModal();
  } catch (error) {
    fault = messageOf(error);
  }
  if (isCurrent(now)) update({ fault, busy: false });
}

/** These stay on offer when the file could not be read, since they may be the cure. @param {State} now */
function readingOptions(now) {
  const { corrections, preview } = now;
  const correct = (/** @type {string} */ name) => (/** @type {string} */ value) => {
    const given = Object.entries({ ...corrections, [name]: value }).filter(([, text]) => text);
    // Closing the dialog takes the focus from a box, which enters what was being typed in it.
    if (isCurrent(now)) read({ ...now, corrections: Object.fromEntries(given) });
  };
  const shown = /** @type {Record<string, unknown>} */ ({ ...preview, ...corrections });
  /** @param {string} label @param {string} name @param {string[][]} choices */
  const chooser = (label, name, choices) =>
    labelled(
      label,
      select(label, [["", "Work it out"], ...choices], String(shown[name] ?? ""), correct(name)),
    );
  const hasLines = !preview || preview.header_row !== null;
  const isText = !preview || preview.separator;
  return html`
    ${
      preview && preview.sheets.length > 1
        ? chooser(
            "Sheet",
            "sheet",
            preview.sheets.map((name) => [name, name]),
          )
        : nothing
    }
    ${
      isText
        ? [
            chooser("Separator", "separator", SEPARATORS),
            chooser("Decimal mark", "decimal", [
              [".", "Point: 1.5"],
              [",", "Comma: 1,5"],
            ]),
          ]
        : nothing
    }
    ${preview?.na ? chooser("NA among words", "na", MEANINGS_OF_NA) : nothing}
    ${hasLines ? labelled("Header line (0 for none)", textBox("Header line", String(shown.header_row ?? ""), correct("header_row"), { numeric: true })) : nothing}`;
}

/** A wide table is shown a part at a time. @param {State} now @param {Preview} preview */
function columnsOption({ firstColumn }, { columns: { length } }) {
  if (length <= COLUMNS_AT_ONCE) return nothing;
  const parts = range(Math.ceil(length / COLUMNS_AT_ONCE)).map((part) => {
    const first = part * COLUMNS_AT_ONCE;
    const last = Math.min(first + COLUMNS_AT_ONCE, length);
    return [String(first), `${whole(first + 1)} to ${whole(last)}`];
  });
  const turn = (/** @type {string} */ first) => update({ firstColumn: Number(first) });
  return labelled("Columns shown", select("Columns shown", parts, String(firstColumn), turn));
}

/** @param {State} now @param {Preview} preview */
function targetOptions(now, preview) {
  const { target, task } = choices(now);
  /** @param {string} name @param {string} [kind] */
  const choose = (name, kind) =>
    update({ chosen: { ticks: now.chosen.ticks, target: name, task: /** @type {Task} */ (kind) } });
  const names = preview.columns.filter((column) => column.task).map(({ name }) => [name, name]);
  const isNumber = preview.columns.find(({ name }) => name === target)?.kind === "number";
  return html`${labelled("Target", select("Target column", names, target, choose))}
    ${
      isNumber
        ? labelled(
            "Predict",
            select("Kind of target", catalogue.choices.task, task, (kind) => choose(target, kind)),
          )
        : nothing
    }`;
}

/** @param {State} now @param {Preview} preview */
function sampleTable(now, { columns, sample }) {
  const { chosen, firstColumn } = now;
  const { target, inputs } = choices(now);
  const shown = columns.slice(firstColumn, firstColumn + COLUMNS_AT_ONCE);
  const later = columns.length - firstColumn - shown.length;
  const role = (/** @type {Column} */ { name }) =>
    name === target ? "target" : inputs.includes(name) ? "" : "unused";
  /** @param {Column} column */
  const heading = (column) => {
    const { name, kind, missing, distinct, reason } = column;
    const toggle = (/** @type {boolean} */ on) =>
      update({ chosen: { ...chosen, ticks: new Map(chosen.ticks).set(name, on) } });
    const facts = [
      name === target ? "target" : reason,
      kind === "text" ? counted(distinct, "value") : "number",
      missing && `${whole(missing)} missing`,
    ];
    return html`<th scope="col" class=${role(column)}>${name === target ? html`<span class="check">${name}</span>` : checkbox(name, inputs.includes(name), toggle)}
      ${facts.filter(Boolean).map((fact) => html`<small>${fact}</small>`)}</th>`;
  };
  return html`<div class="sample" tabindex="0" role="group" aria-label="The first rows"><table>
    <tr>${shown.map(heading)}${later ? html`<th scope="col">and ${whole(later)} more</th>` : nothing}</tr>
    ${sample.map((row) => html`<tr>${shown.map((column, index) => html`<td class=${role(column)}>${row[firstColumn + index] ?? html`<i>missing</i>`}</td>`)}</tr>`)}
  </table></div>`;
}

/** @param {State} now @param {Preview} preview */
function notes(now, { columns, notes: general }) {
  const { target, task } = choices(now);
  const lost = columns.find(({ name }) => name === target)?.missing;
  const own = [
    lost && `With this target, ${counted(lost, "row")} will be left out.`,
    task === "regression" &&
      "The target is standardised too. Axes and predictions stay in your units.",
  ];
  return html`<ul class="notes">${[...general, ...own].filter(Boolean).map((note) => html`<li>${note}</li>`)}</ul>`;
}

function view() {
  const now = state.value;
  if (!now) return nothing;
  const { file, preview, busy, fault } = now;
  const { target, inputs } = choices(now);
  const size = preview
    ? `${counted(preview.rows, "row")}, ${counted(preview.columns.length, "column")}`
    : "";
  return html`<div class="stack" aria-busy=${busy}>
    <h2>${file.name} <span class="aside" role="status">${busy ? "Reading…" : size}</span></h2>
    <div class="options">${preview ? targetOptions(now, preview) : nothing}${readingOptions(now)}${preview ? columnsOption(now, preview) : nothing}</div>
    ${preview ? [sampleTable(now, preview), notes(now, preview)] : nothing}
    ${faultLine(fault)}
    ${dialogActions(nothing, html`<button class="button primary" ?disabled=${busy || !preview || !target || !inputs.length} @click=${() => train(now)}>Train on this</button>`)}
  </div>`;
}

show("upload", view);
