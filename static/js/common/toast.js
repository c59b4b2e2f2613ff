/** One message at a time, at the foot of the page. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { messageOf } from "./dom.js";

/** @typedef {{text: string, error?: boolean, action?: {label: string, run: () => void}}} Toast */

const SECONDS_SHOWN = 10;
export const toast = signal(/** @type {Toast | null} */ (null));
let timer = 0;

export function dismiss() {
  toast.value = null;
}

/** An error stays until it is dismissed or replaced. @param {Toast} message */
export function say(message) {
  clearTimeout(timer);
  toast.value = message;
  if (!message.error) timer = setTimeout(dismiss, SECONDS_SHOWN * 1000);
}

/** @param {unknown} error */
export const complain = (error) => say({ text: messageOf(error), error: true });

/** Takes down the error on show and returns it, for a dialog, which would cover it. */
export function takeComplaint() {
  const text = toast.value?.text ?? "";
  dismiss();
  return text;
}

export function toastView() {
  if (!toast.value) return nothing;
  const { text, error, action } = toast.value;
  const act = () => {
    dismiss();
    action?.run();
  };
  return html`<div class="toast ${error ? "error" : ""}" role=${error ? "alert" : "status"}>
    <span>${text}</span>
    ${action ? html`<button class="link" @click=${act}>${action.label}</button>` : nothing}
    <button class="close" aria-label="Dismiss" @click=${dismiss}>×</button>
  </div>`;
}
