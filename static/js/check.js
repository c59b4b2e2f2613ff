/** The "Check my gradient" page. */
import { html, live, nothing } from "../vendor/lit.js";
import { effect } from "../vendor/signals.js";
import { problemView } from "./checker/problem.js";
import { state } from "./checker/state.js";
import { avoidSquares, supportsView } from "./checker/supports.js";
import { verdictView } from "./checker/verdict.js";
import { byId, control, messageOf, show } from "./common/dom.js";
import { asJson, call, download, post } from "./common/http.js";
import { faultLine, onControlEnter } from "./common/widgets.js";

const { source, request, layout, conventions, handout, handoutFault, ownSpec, pasted } = state;
const { diagnosis, fault } = state;
const SPEC_EXAMPLE = `{
  "data": {"x": [[1, 0]], "y": [[1]]},
  "network": {"activation": "sigmoid", "theta": [
    [[0.1, 0.2, -0.3], [-0.4, 0.5, 0.6]],
    [[0.7, -0.8, 0.9]]
  ]}
}`;
let checking = new AbortController();

effect(() => {
  const asking = new AbortController();
  const body = { ...request.value, layout: layout.value };
  post("api/handout", body, asking.signal).then(
    (reply) => {
      handout.value = reply;
      handoutFault.value = "";
    },
    (error) => {
      if (!asking.signal.aborted) handoutFault.value = messageOf(error);
    },
  );
  return () => asking.abort();
});

// A verdict is about one problem and one paste.
effect(() => {
  void [source.value, request.value, layout.value, conventions.value, ownSpec.value, pasted.value];
  checking.abort();
  diagnosis.value = null;
  fault.value = "";
});

function chosenSpec() {
  if (source.value === "handout") {
    if (!handout.value || handoutFault.value) throw new Error("There is no problem in step 2 yet.");
    return handout.value.spec;
  }
  try {
    return JSON.parse(ownSpec.value);
  } catch (error) {
    throw new Error(`The spec in step 2 is not JSON: ${messageOf(error)}`);
  }
}

async function check() {
  checking.abort();
  checking = new AbortController();
  const { signal } = checking;
  try {
    diagnosis.value = await post(
      "api/diagnose",
      {
        spec: chosenSpec(),
        gradient: pasted.value,
        handout: source.value === "handout" ? layout.value : null,
        notation: layout.value,
        conventions: conventions.value.map(({ id }) => id),
      },
      signal,
    );
    fault.value = "";
    byId("verdict").focus({ preventScroll: true });
    byId("verdict").scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!signal.aborted) fault.value = messageOf(error);
  }
}

async function downloadNotebook() {
  try {
    const body = asJson({ ...request.value, layout: layout.value });
    download(await (await call("api/handout/notebook", body)).blob(), "check-my-gradient.ipynb");
  } catch (error) {
    fault.value = messageOf(error);
  }
}

/** @param {number} number @param {string} title */
const heading = (number, title) => html`<h3><span class="numeral">${number}</span>${title}</h3>`;

/** @param {string} label @param {{value: string}} text @param {string} placeholder */
const textArea = (label, text, placeholder) =>
  html`<textarea rows="7" wrap="off" spellcheck="false" autocapitalize="off" aria-label=${label}
    placeholder=${placeholder} .value=${live(text.value)}
    @input=${(/** @type {Event} */ event) => {
      text.value = control(event).value;
    }}
    @keydown=${onControlEnter(check)}></textarea>`;

const notebookView = () => html`<div class="actions">
  <span class="aside">In Python, the lab can call your function itself, with nothing to copy.</span>
  <button class="button" @click=${downloadNotebook}>Download a notebook</button>
</div>`;

function conventionsView() {
  if (!conventions.value.length) return nothing;
  const undo = () => {
    conventions.value = [];
  };
  return html`<div class="actions">
    <span>Checking against ${conventions.value.map(({ words }) => words).join(" and ")}.</span>
    <button class="button" @click=${undo}>Use the problem's own cost</button>
  </div>`;
}

show("supports", () => html`${heading(1, "Say what your code supports")}${supportsView()}`);

show("problem", () => {
  if (source.value === "own") {
    return html`${heading(2, "Give your problem as a spec")}
      <p class="aside">It needs <code>theta</code>: a matrix for each layer, with the bias in column 0.
        The whole batch is used. The <a href="docs">API reference</a> lists every field.</p>
      ${textArea("Your spec as JSON", ownSpec, SPEC_EXAMPLE)}`;
  }
  return html`${heading(2, "Run your code on this problem")}
    ${faultLine(handoutFault.value)}
    ${handout.value && !handoutFault.value ? [problemView(handout.value.code), notebookView()] : nothing}`;
});

show(
  "paste",
  () => html`${heading(3, "Paste the gradient that it printed")}
    ${textArea("What your code printed", pasted, "Just as it was printed, with names and brackets")}
    ${faultLine(fault.value)}${conventionsView()}
    <div class="actions">
      <span class="aside">From NumPy, PyTorch, MATLAB, Octave or Node, or as JSON or bare numbers.
        Add z, a, δ or the cost under their names, and a mistake is easier to place.</span>
      <button class="button primary" @click=${check}>Check my gradient</button>
    </div>`,
);

/** @type {import("./checker/verdict.js").Offers} */
const OFFERS = {
  avoidSquares() {
    avoidSquares();
    byId("problem").scrollIntoView();
  },
  checkAgainst(chosen) {
    conventions.value = chosen;
    check();
  },
};

show("verdict", () => {
  byId("verdict").hidden = !diagnosis.value;
  return diagnosis.value ? verdictView(diagnosis.value, OFFERS) : nothing;
});
