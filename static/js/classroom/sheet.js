/** The one dialog of the teacher's page. */
import { html, keyed, nothing } from "../../vendor/lit.js";
import { effect, signal } from "../../vendor/signals.js";
import { dialogById, show } from "../common/dom.js";
import { dialogActions, faultLine } from "../common/widgets.js";
import { fault, submitting } from "./forms.js";
import { wall } from "./wall.js";

/**
 * @typedef {object} Sheet
 * @property {string} title
 * @property {() => unknown} [buttons] kept out of the form, so that Enter does not press them
 * @property {() => unknown} [body]
 * @property {string} [action] the label of the button that sends it
 * @property {(fields: Record<string, string>) => Promise<unknown>} [send]
 */

const dialog = dialogById("sheet");
const sheet = signal(/** @type {Sheet | null} */ (null));

/** @param {Sheet} next */
export function openSheet(next) {
  dialog.close();
  fault.value = "";
  sheet.value = next;
  dialog.showModal();
}

// A closed sheet may hold a name or a code.
dialog.addEventListener("close", () => {
  if (!dialog.open) sheet.value = null;
});

// Nor may one stay open over a class that has gone.
effect(() => {
  if (!wall.value) dialog.close();
});

show("sheet", () => {
  if (!sheet.value) return nothing;
  const { title, buttons, body, action, send } = sheet.value;
  const submit = submitting(async (fields) => {
    await send?.(fields);
    dialog.close();
  });
  const button = action ? html`<button class="button primary">${action}</button>` : nothing;
  const form = html`<h2 id="sheet-title">${title}</h2>${buttons?.()}<form @submit=${submit}>
    ${body?.()}${faultLine(fault.value)}
    ${dialogActions(nothing, button, action ? "Cancel" : "Close")}
  </form>`;
  return keyed(sheet.value, form);
});
