/** The Code tab: a listing of this very step, with the current phase's lines marked. */
import { html, nothing, ref } from "../../../vendor/lit.js";
import { segmented } from "../../common/widgets.js";
import { options, setOption } from "../../run/options.js";
import { latest, phase, setup } from "../../run/state.js";

const LANGUAGES = { numpy: "NumPy", octave: "Octave", javascript: "JavaScript" };

export function codeView() {
  const lines = latest.code.value?.code ?? [];
  const first = lines.findIndex((line) => line.phase === phase.value);
  /** @param {Element | undefined} element */
  const bringIntoView = (element) =>
    element instanceof HTMLElement &&
    queueMicrotask(() => element.closest(".sheet")?.scrollTo({ top: element.offsetTop - 60 }));
  const listing = lines.map(({ text, phase: own }, index) => {
    const [, code, comment] = /^(.*?)((?:^|\s)(?:#|%|\/\/) .*)?$/.exec(text) ?? [];
    const content = html`${code}${comment ? html`<i>${comment}</i>` : nothing}`;
    if (own !== phase.value) return html`<span>${content}</span>`;
    return html`<mark ${ref(index === first ? bringIntoView : undefined)}>${content}</mark>`;
  });
  return html`<div class="corner">${segmented("Language", LANGUAGES, options.language.value, setOption("language"))}</div>
    ${setup.value?.spec.training.mistakes ? html`<p class="fault">This is the correct code, without the mistake.</p>` : nothing}
    <code class="listing">${listing}</code>`;
}
