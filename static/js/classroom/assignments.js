/** How far everyone has got with the assignments, and what they get wrong. */
import { html, nothing } from "../../vendor/lit.js";
import { counted } from "../common/format.js";
import { assign } from "./assign.js";
import { openSheet } from "./sheet.js";
import { barsView } from "./spread.js";
import { change, classPath, nameOf } from "./wall.js";

/** @typedef {import("./wall.js").Wall} Wall @typedef {import("./wall.js").Assignment} Assignment */
/** @typedef {import("./wall.js").Progress | undefined} Progress */

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** @param {Progress} progress */
const finished = (progress) => Boolean(progress && progress.done >= progress.total);

/** Only a word, since a name may start with a symbol such as z. @param {string} name */
const asLabel = (name) => name.replace(/^[a-z](?=[a-z])/, (letter) => letter.toUpperCase());

/** @param {Assignment} assignment */
const withdraw = ({ id, title }) =>
  openSheet({
    title: "Withdraw this assignment?",
    body: () =>
      html`<p><b>${title}</b> will leave students' screens, the gradebook and the tally of mistakes.</p>`,
    action: "Withdraw",
    send: () => change("DELETE", `/assignments/${id}`),
  });

/** @param {Progress} progress */
function cell(progress) {
  if (!progress?.attempts) return html`<td class="aside">Not started</td>`;
  const { done, total, attempts } = progress;
  const partly = total > 1 ? `${done} of ${total}` : "Not yet";
  return html`<td>${finished(progress) ? html`<b class="finished">✓ Done</b>` : partly}
    <span class="aside">· ${counted(attempts, "attempt")}</span></td>`;
}

/** @param {Wall} room */
function progressView({ assignments, students }) {
  if (!assignments.length) {
    return html`<p class="vacant">Set a lesson, a gradient to work out, or a challenge.</p>`;
  }
  /** @param {Assignment} assignment */
  const heading = (assignment) => html`<th scope="col">${assignment.title}
    <div class="aside">${students.filter(({ id }) => finished(assignment.progress[id])).length} of ${students.length} done ·
      <button class="link" @click=${() => withdraw(assignment)}>Withdraw…</button></div>
  </th>`;
  return html`<div class="marks" tabindex="0" role="region" aria-label="Progress"><table>
    <thead><tr><th scope="col">Student</th>${assignments.map(heading)}</tr></thead>
    <tbody>${students
      .toSorted((a, b) => byName(nameOf(a), nameOf(b)))
      .map(
        (student) => html`<tr><th scope="row">${nameOf(student)}</th>
          ${assignments.map(({ progress }) => cell(progress[student.id]))}</tr>`,
      )}</tbody>
  </table></div>`;
}

/** @param {Wall} room */
export function assignmentsView(room) {
  const tally = room.mistakes.map(({ name, count }) => ({ label: asLabel(name), count }));
  return html`<div class="coursework">
    <section class="card">
      <div class="actions">
        <h3>Progress</h3><span></span>
        ${room.assignments.length ? html`<a class="button" href="${classPath}/gradebook.csv" download>Gradebook (CSV)</a>` : nothing}
        <button class="button primary" @click=${assign}>New assignment</button>
      </div>
      ${progressView(room)}
    </section>
    <section class="card tally">
      <h3>The class's mistakes</h3>
      ${tally.length ? html`<div class="spread">${barsView("Mistakes", tally)}</div>` : html`<p class="aside">Wrong answers that match a known mistake are counted here.</p>`}
    </section>
  </div>`;
}
