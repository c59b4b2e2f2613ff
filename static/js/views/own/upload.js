/** Shows how a table was read, and lets that be corrected before training on it. */
import { html, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { dialogById, messageOf, show } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { upload } from "../../common/http.js";
import { takeComplaint } from "../../common/toast.js";
import { checkbox, dialogActions, faultLine, select, textBox } from "../../common/widgets.js";
import { chooseData } from "../../run/changes.js";

/**
 * @typedef {{name: string, kind: string, missing: number, distinct: number, selected: boolean, reason: string | null, task: string | null}} Column
 * @typedef {{rows: number, columns: Column[]}} Description
 * @typedef {Description & {format: string, separator: string | null, decimal: string | null, header_row: number | null,
 *   sheet: string | null, sheets: string[], target: string, sample: (string | null)[][], notes: string[]}} Preview
 * @typedef {{file: File, corrections: Record<string, string>, preview?: Preview, target: string, task: string,
 *   inputs: string[], fault: string, busy: boolean, id?: string}} State
 */

const SEPARATORS = [
  [",", "Comma"],
  [";", "Semicolon"],
  ["\t", "Tab"],
  ["|", "Bar"],
  ["blanks", "Blanks"],
];
const MOST_COLUMNS = 60;
const dialog = dialogById("upload");
const state = signal(/** @type {State | null} */ (null));

/** @param {Partial<State>} changes */
function update(changes) {
  state.value = state.value && { ...state.value, ...changes };
}

/** @param {Preview} preview @param {string} target */
function choicesFor({ columns }, target) {
  const inputs = columns
    .filter(({ name, reason }) => !reason && name !== target)
    .map(({ name }) => name);
  return { target, inputs, task: columns.find(({ name }) => name === target)?.task ?? "classes" };
}

/** @param {File} file @param {Record<string, string>} corrections */
export async function previewTable(file, corrections = {}) {
  const earlier = state.value?.file === file ? state.value.preview : undefined;
  state.value = {
    file,
    corrections,
    preview: earlier,
    target: "",
    task: "",
    inputs: [],
    fault: "",
    busy: true,
  };
  if (!dialog.open) dialog.showModal();
  const query = new URLSearchParams({ ...corrections, preview: "true" });
  const outcome = await upload(`api/datasets?${query}`, file).then(
    (preview) => ({ preview, ...choicesFor(preview, preview.target) }),
    (error) => ({ preview: undefined, fault: messageOf(error) }),
  );
  if (state.value?.corrections === corrections) update({ ...outcome, busy: false });
}

/** @param {State} now */
async function train({ file, corrections, target, task, inputs, id: stored }) {
  update({ busy: true, fault: "" });
  try {
    const id =
      stored ?? (await upload(`api/datasets?${new URLSearchParams(corrections)}`, file)).id;
    update({ id });
    if (await chooseData({ upload: id, target, task, features: inputs })) dialog.close();
    else update({ fault: takeComplaint() });
  } catch (error) {
    update({ fault: messageOf(error) });
  }
  update({ busy: false });
}

/** @param {string} label @param {unknown} content */
const labelled = (label, content) =>
  html`<div class="labelled"><span aria-hidden="true">${label}</span>${content}</div>`;

/** These stay on offer when the file could not be read, since they may be the cure. @param {State} now */
function readingOptions({ file, corrections, preview }) {
  const correct = (/** @type {string} */ name) => (/** @type {string} */ value) =>
    previewTable(
      file,
      Object.fromEntries(
        Object.entries({ ...corrections, [name]: value }).filter(([, text]) => text),
      ),
    );
  const shown = /** @type {Record<string, unknown>} */ ({ ...preview, ...corrections });
  /** @param {string} label @param {string} name @param {string[][]} choices */
  const chooser = (label, name, choices) =>
    labelled(
      label,
      select(label, [["", "Work it out"], ...choices], String(shown[name] ?? ""), correct(name)),
    );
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
    ${labelled("Header line (0 for none)", textBox("Header line", String(shown.header_row ?? ""), correct("header_row"), { numeric: true }))}`;
}

/** @param {State} now @param {Preview} preview */
function targetOptions({ target, task }, preview) {
  const names = preview.columns.filter((column) => column.task).map(({ name }) => [name, name]);
  const isNumber = preview.columns.find(({ name }) => name === target)?.kind === "number";
  const tasks = { classes: "A class", regression: "A number" };
  return html`${labelled(
    "Target",
    select("Target column", names, target, (name) => update(choicesFor(preview, name))),
  )}
    ${
      isNumber
        ? labelled(
            "Predict",
            select("Kind of target", tasks, task, (kind) => update({ task: kind })),
          )
        : nothing
    }`;
}

/** @param {State} now @param {Preview} preview */
function sampleTable({ target, inputs }, { columns, sample }) {
  const shown = columns.slice(0, MOST_COLUMNS);
  const role = (/** @type {Column} */ { name }) =>
    name === target ? "target" : inputs.includes(name) ? "" : "unused";
  /** @param {Column} column */
  const heading = (column) => {
    const { name, kind, missing, distinct, reason } = column;
    const toggle = (/** @type {boolean} */ on) =>
      update({
        inputs: columns
          .map((other) => other.name)
          .filter((other) => (other === name ? on : inputs.includes(other))),
      });
    const facts = [
      name === target ? "target" : reason,
      kind === "text" ? counted(distinct, "value") : "number",
      missing && `${whole(missing)} missing`,
    ];
    return html`<th scope="col" class=${role(column)}>${name === target ? html`<span class="check">${name}</span>` : checkbox(name, inputs.includes(name), toggle)}
      ${facts.filter(Boolean).map((fact) => html`<small>${fact}</small>`)}</th>`;
  };
  return html`<div class="sample" tabindex="0" role="group" aria-label="The first rows"><table>
    <tr>${shown.map(heading)}${columns.length > MOST_COLUMNS ? html`<th scope="col">and ${whole(columns.length - MOST_COLUMNS)} more</th>` : nothing}</tr>
    ${sample.map((row) => html`<tr>${shown.map((column, index) => html`<td class=${role(column)}>${row[index] ?? html`<i>missing</i>`}</td>`)}</tr>`)}
  </table></div>`;
}

/** @param {State} now @param {Preview} preview */
function notes({ target, task }, { columns, notes: general }) {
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
  const { file, preview, busy, fault, inputs, target } = now;
  const size = preview
    ? `${counted(preview.rows, "row")}, ${counted(preview.columns.length, "column")}`
    : "";
  return html`<div class="stack" aria-busy=${busy}>
    <h2>${file.name} <span class="aside" role="status">${busy ? "Reading…" : size}</span></h2>
    <div class="options">${preview ? targetOptions(now, preview) : nothing}${readingOptions(now)}</div>
    ${preview ? [sampleTable(now, preview), notes(now, preview)] : nothing}
    ${faultLine(fault)}
    ${dialogActions(nothing, html`<button class="button primary" ?disabled=${busy || !preview || !target || !inputs.length} @click=${() => train(now)}>Train on this</button>`)}
  </div>`;
}

show("upload", view);
