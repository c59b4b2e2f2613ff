/** The whole of the current step as a worked solution, to print or to paste as LaTeX. */
import { html, nothing } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { dialogById, show } from "../../common/dom.js";
import { post } from "../../common/http.js";
import { copyPrevious, dialogActions, segmented } from "../../common/widgets.js";
import { takeSnapshot } from "../../run/moment.js";
import { quantity, symbol } from "../../run/notation.js";
import { frame, setup } from "../../run/state.js";
import { equationView } from "../inspector/working.js";
import { mistakesMade, phaseName, WILL_NOT_ADD_UP, WRONG_ON_PURPOSE } from "../narration.js";
import { nameTex, solutionTex, verbatim } from "./latex.js";

/** @typedef {{step: number, example: number, rows: import("../../run/types.js").Row[]}} Solution */

const dialog = dialogById("solution");
const solution = signal(/** @type {Solution | null} */ (null));
const form = signal("page");

export async function openSolution() {
  const example = frame.peek()?.example.row ?? null;
  solution.value = await post("api/exports/solution", { snapshot: await takeSnapshot(), example });
  dialog.showModal();
}

function view() {
  const [worked, run] = [solution.value, setup.value];
  if (!worked || !run) return nothing;
  const sections = run.phases.map((phase) => ({
    title: phaseName(phase).title,
    rows: worked.rows.filter((row) => row.phase === phase),
  }));
  const opening = `Step ${worked.step} of a ${run.sizes.join("-")} network, following example ${worked.example + 1}.`;
  const mistakes = mistakesMade(run);
  const warning = mistakes && `${WRONG_ON_PURPOSE} ${mistakes} ${WILL_NOT_ADD_UP}`;
  const inputs = run.inputs.map((text, unit) => ({ text, name: quantity("a", 1, unit) }));
  const legend = run.standardised ? "The inputs, standardised:" : "The inputs:";
  const latex = () => {
    const names = inputs.map(({ text, name }) => `$${nameTex(name)}$ is ${verbatim(text)}`);
    const paragraphs = [`${opening} ${legend} ${names.join("; ")}.`, verbatim(warning)];
    return html`<textarea readonly rows="18" aria-label="LaTeX" .value=${solutionTex(paragraphs.filter(Boolean), sections)}></textarea>
      <button class="button" @click=${copyPrevious}>Copy</button>`;
  };
  const page = () => html`<article tabindex="0" aria-label="The working"><div>
    <p>${opening} ${legend} ${inputs.map(({ text, name }, i) => html`${i ? "; " : ""}${symbol(name)} is ${text}`)}.</p>
    ${warning ? html`<p class="fault">${warning}</p>` : nothing}
    ${sections.map(({ title, rows }) => html`<h3>${title}</h3><div class=${title === "Input" ? "given" : ""}>${rows.map((row) => equationView(row))}</div>`)}
  </div></article>`;
  const choose = (/** @type {string} */ name) => {
    form.value = name;
  };
  const printIt = () => {
    choose("page");
    print();
  };
  return html`<div class="stack">
    <h2>Worked solution</h2>
    ${form.value === "page" ? page() : latex()}
    ${dialogActions(
      segmented("Form", { page: "Page", latex: "LaTeX" }, form.value, choose),
      html`<button class="button primary" @click=${printIt}>Print</button>`,
      "Close",
    )}
  </div>`;
}

show("solution", view);
dialog.addEventListener("close", () => {
  solution.value = null;
});
