/** Renaming, reconnecting and removing a student, and bringing one back. */
import { html, nothing } from "../../vendor/lit.js";
import { complain } from "../common/toast.js";
import { item } from "../common/widgets.js";
import { nameField } from "./forms.js";
import { openSheet } from "./sheet.js";
import { change, nameOf, wall } from "./wall.js";

/** @typedef {import("./wall.js").Student} Student */

/** @param {Student} student */
const rename = (student) =>
  openSheet({
    title: `Rename ${nameOf(student)}`,
    body: () => nameField("New name", wall.value?.control.hide_names ? "" : student.name),
    action: "Rename",
    send: ({ name }) => change("PATCH", `/students/${student.id}`, { name }),
  });

/** @param {Student} student */
async function reconnect(student) {
  const { code } = await (await change("POST", `/students/${student.id}/claim`)).json();
  openSheet({
    title: `Reconnect ${nameOf(student)}`,
    body: () => html`<p>On the new device, they open the page for joining, choose
        <b>I have a reconnect code</b> and type:</p>
      <b class="join-code" data-testid="reconnect-code">${code}</b>
      <p class="aside">It works once, for whoever types it first, so show it only to them.</p>`,
  });
}

/** @param {Student} student */
const remove = (student) =>
  openSheet({
    title: `Remove ${nameOf(student)}?`,
    body: () => html`<p>They lose their place at once, and their marks leave the gradebook. Nothing is
      deleted: <b>Class → Removed students</b> brings them back with their work and marks.</p>
      <p>To stop them joining again, lock the class or change its code.</p>`,
    action: "Remove",
    send: () => change("DELETE", `/students/${student.id}`),
  });

/** @param {Student} student */
export const manage = (student) =>
  openSheet({
    title: nameOf(student),
    buttons: () => html`<div class="stack">
      ${item("Rename", "Change the name that you and the gradebook see", () => rename(student))}
      ${item("Reconnect", "Move their work to another device", () => reconnect(student).catch(complain))}
      ${item("Remove", "Take them out of the class", () => remove(student))}
    </div>`,
  });

/** @typedef {{id: string, name: string}} Removed */

/** @param {Removed} student @param {string} shown */
const restore = ({ id, name }, shown) =>
  openSheet({
    title: `Bring back ${shown}?`,
    body: () => html`<p>Their work and marks come back with them. Their old browser is let in again.</p>
      ${wall.value?.control.hide_names ? nothing : nameField("Name", name)}`,
    action: "Bring back",
    send: (fields) => change("POST", `/students/${id}/restore`, fields),
  });

/** @param {Removed} student @param {string} shown */
const erase = ({ id }, shown) =>
  openSheet({
    title: `Erase ${shown}?`,
    body: () =>
      html`<p>This deletes their name, their work and their marks, and cannot be undone.</p>`,
    action: "Erase for good",
    send: () => change("DELETE", `/students/${id}?erase=true`),
  });

/** @param {Removed} student @param {number} index */
function removedLine(student, index) {
  const shown = wall.value?.control.hide_names ? `removed student ${index + 1}` : student.name;
  return html`<div class="actions" role="group" aria-label=${shown}><b>${shown}</b><span></span>
    <button class="button" @click=${() => restore(student, shown)}>Bring back…</button>
    <button class="link" @click=${() => erase(student, shown)}>Erase…</button>
  </div>`;
}

export const showRemoved = () =>
  openSheet({ title: "Removed students", buttons: () => wall.value?.removed.map(removedLine) });
