/** Renaming, reconnecting and removing a student. */
import { html } from "../../vendor/lit.js";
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
    body: () => html`<p>They lose their place at once. To stop them joining again, lock the class
      or change its code.</p>`,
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
