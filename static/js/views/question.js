/** The form for answering a question: a number, a choice, or the output of one's own code. */
import { html, keyed, nothing, ref } from "../../vendor/lit.js";
import { problemView } from "../checker/problem.js";
import { verdictView } from "../checker/verdict.js";
import { control } from "../common/dom.js";
import { inTab } from "../common/person.js";
import { typeset } from "../common/prose.js";
import { dialogActions, faultLine, onControlEnter, singleClicks } from "../common/widgets.js";
import { ownNotation } from "../run/notation.js";

/**
 * @typedef {{kind: string, html: string, choices?: string[], code?: Parameters<typeof problemView>[0]}} Question
 * @typedef {{correct: boolean, html: string, wb?: {html: string}, answer?: string | null, given?: string, diagnosis?: Parameters<typeof verdictView>[0] | null}} Marking
 */

/** The last paste outlasts a reload, for as long as the problem is the same. */
const drafts = {
  /** @param {Question["code"]} code @returns {string} */
  read(code) {
    const { problem, text } = inTab.read("paste") ?? {};
    return problem && problem === code?.numpy ? text : "";
  },
  /** @param {Question["code"]} code @param {string} text */
  write: (code, text) => inTab.write("paste", { problem: code?.numpy, text }),
};

/** @param {(answer: string) => void} submit */
export const sendAnswer = (submit) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  submit(String(new FormData(form, event.submitter).get("answer")));
};

/** @param {Question} question @param {Marking | null} marking @param {string} fault @param {(answer: string) => void} submit */
function codeDialog({ code }, marking, fault, submit) {
  const openIt = (/** @type {Event} */ event) =>
    /** @type {HTMLDialogElement} */ (control(event).nextElementSibling).showModal();
  return html`<button class="button" @click=${openIt}>Open the problem…</button>
    <dialog aria-label="Check your own code">${codeForm(code, marking, fault, submit)}</dialog>`;
}

/** The problem fills the dialog, so a verdict would arrive out of sight. @param {Element | undefined} verdict */
const bringIntoView = (verdict) => queueMicrotask(() => verdict?.scrollIntoView());

/** @param {Question["code"]} code @param {Marking | null} marking @param {string} fault @param {(answer: string) => void} submit */
export function codeForm(code, marking, fault, submit) {
  return html`<div class="stack">
      <h2>Run your backward pass on this problem</h2>
      ${code && problemView(code)}
      <form class="stack" @click=${singleClicks} @submit=${sendAnswer(submit)}>
        <label>What your code printed<textarea name="answer" required rows="5" spellcheck="false"
          .value=${drafts.read(code)} @input=${(/** @type {Event} */ event) => drafts.write(code, control(event).value)}
          @keydown=${onControlEnter((event) => control(event).form?.requestSubmit())}></textarea></label>
        ${faultLine(fault)}
        ${marking?.diagnosis && !fault ? keyed(marking.diagnosis, html`<div ${ref(bringIntoView)}>${verdictView(marking.diagnosis)}</div>`) : nothing}
        ${dialogActions(nothing, html`<button class="button primary">Check</button>`, "Close")}
      </form>
    </div>`;
}

/** @param {Question} question @param {Marking | null} marking @param {string} fault @param {(answer: string) => void} submit */
export function answerForm(question, marking, fault, submit) {
  const settled = Boolean(marking?.answer);
  const prompt = html`<div class="prose prompt" .innerHTML=${typeset(question.html, ownNotation.value)}></div>`;
  if (question.kind === "code") return [prompt, codeDialog(question, marking, fault, submit)];
  const choices = question.choices?.map(
    (choice, index) =>
      html`<button class="button choice ${String(index) === marking?.answer ? "right" : ""}" name="answer" value=${index} ?disabled=${settled} .innerHTML=${typeset(choice, ownNotation.value)}></button>`,
  );
  const box = html`<div class="copy"><input name="answer" aria-label="Your answer" required autocomplete="off" value=${marking?.given ?? ""} ?readonly=${settled} />
    ${settled ? nothing : html`<button class="button primary">Check</button>`}</div>`;
  return html`${prompt}<form class="stack answer" @click=${singleClicks} @submit=${sendAnswer(submit)}>${question.kind === "choice" ? choices : box}</form>`;
}
