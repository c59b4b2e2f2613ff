/** A hand-out's code, with a tab for each language. */
import { html } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { control } from "../common/dom.js";
import { segmented } from "../common/widgets.js";
import { remembered } from "./remembered.js";

const LANGUAGES = {
  numpy: "NumPy",
  pytorch: "PyTorch",
  octave: "MATLAB/Octave",
  javascript: "JavaScript",
};
const language = remembered("language", /** @type {keyof typeof LANGUAGES} */ ("numpy"));
const copied = signal("");

/** Render it inside an effect, as `show` does. @param {Record<string, string>} code by language */
export function problemView(code) {
  const text = code[language.value];
  /** @param {Event} event */
  const copy = (event) => {
    const listing = control(event).closest(".handout")?.querySelector("pre");
    if (listing) getSelection()?.selectAllChildren(listing);
    // navigator.clipboard is missing on a classroom server that has no TLS.
    if (!document.execCommand("copy")) return;
    getSelection()?.removeAllRanges();
    copied.value = text;
  };
  // Odd pieces are comments.
  const pieces = text.split(/((?:#|%|\/\/) .*)/);
  return html`<div class="handout">
    <div class="handout-bar">
      ${segmented("Language", LANGUAGES, language.value, (chosen) => {
        language.value = chosen;
      })}
      <button class="button" aria-live="polite" @click=${copy}>${copied.value === text ? "Copied" : "Copy"}</button>
    </div>
    <pre tabindex="0" role="region" aria-label="The problem as code">${pieces.map((piece, i) =>
      i % 2 ? html`<span>${piece}</span>` : piece,
    )}</pre>
  </div>`;
}
