/** Forms that are sent once at a time, and keep what was typed if the server refuses it. */
import { html } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { messageOf } from "../common/dom.js";
import { capitalised } from "../common/format.js";

export const fault = signal("");
let sending = false;

/** @param {unknown} error */
export const sentence = (error) => capitalised(messageOf(error));

/** A form's submit handler. @param {(fields: Record<string, string>) => Promise<unknown>} send */
export const submitting = (send) => async (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  if (sending) return;
  const form = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
  sending = true;
  fault.value = "";
  try {
    await send(/** @type {Record<string, string>} */ (Object.fromEntries(form)));
  } catch (error) {
    fault.value = sentence(error);
  }
  sending = false;
};

/** @param {string} label @param {unknown} box */
export const field = (label, box) => html`<label class="entry"><span>${label}</span>${box}</label>`;

/** @param {string} label */
export const nameField = (label, value = "") =>
  field(label, html`<input name="name" required autocomplete="off" value=${value} />`);
