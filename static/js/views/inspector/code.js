/** The Code tab: a listing of this very step, with the current phase's lines marked. */
import { html, nothing, ref } from "../../../vendor/lit.js";
import { segmented } from "../../common/widgets.js";
import { options, setOption } from "../../run/options.js";
import { latest, phase, setup } from "../../run/state.js";
import { scrollTo } from "./room.js";

const LANGUAGES = { numpy: "NumPy", octave: "Octave", javascript: "JavaScript" };

export function codeView() {
  const lines = latest.code.value?.code ?? [];
  const first = lines.findIndex((line) => line.phase === phase.value);
  /** @param {Element | undefined} element */
  const bringIntoView = (element) => element instanceof HTMLElement && scrollTo(element);
  const listing = lines.map(({ text, phase: own }, index) => {
    const [, code, comment] = /^(.*?)((?:^|\s)(?:#|%|\/\/) .*)?$/.exec(text) ?? [];
    const content = html`${code}${comment ? html`<i>${comment}</i>` : nothing}`;
    // The line before the marked ones stays in view, to show where they come in.
    if (own === phase.value) return html`<mark>${content}</mark>`;
    return html`<span ${ref(index === first - 1 ? bringIntoView : undefined)}>${content}</span>`;
  });
  return html`<div class="sheet-bar">${segmented("Language", LANGUAGES, options.language.value, setOption("language"))}</div>
    ${setup.value?.spec.training.mistakes ? html`<p class="fault">This is the correct code, without the mistake.</p>` : nothing}
    <code class="listing">${listing}</code>`;
}
