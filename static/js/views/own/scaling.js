/** Asks how a model's inputs or targets were scaled while it was trained. */
import { html, nothing } from "../../../vendor/lit.js";
import { control, messageOf } from "../../common/dom.js";
import { readMatrix } from "../../common/matrix-text.js";
import { labelled, select } from "../../common/widgets.js";

/**
 * @typedef {import("../../run/types.js").Setup} Setup
 * @typedef {{kind: string, mean: string, spread: string}} Answer
 */

const INK = 255;
const USUAL = {
  none: "Not scaled",
  standard: "Standardised over all the rows",
  range: "From 0 to 1 over all the rows",
  given: "By my own mean and spread…",
};
const OF_PICTURES = {
  lab: "Pixels from 0 to 1",
  none: `Pixels from 0 to ${INK}`,
  given: "From 0 to 1, then by a mean and spread…",
  standard: "Each pixel standardised over all the rows",
};

/** @param {Setup} data @returns {Record<string, string>} */
function kindsFor(data) {
  if (data.image_side) return OF_PICTURES;
  return data.standardised ? { lab: "Standardised by this lab", ...USUAL } : USUAL;
}

/**
 * What was chosen, or else what is safe to assume; empty where nothing is.
 * @param {Answer} answer @param {Setup} data @param {boolean} isOwn whether the file is in the lab's own form
 */
export function scalingKind({ kind }, data, isOwn) {
  const kinds = kindsFor(data);
  if (kind in kinds) return kind;
  if (!kinds.lab) return "none";
  return isOwn ? "lab" : "";
}

/** As the server takes it. Throws if the numbers cannot be read. @param {Answer} answer @param {Setup} data @param {string} what */
export function scalingOf({ kind, mean, spread }, data, what) {
  if (kind !== "given") return kind;
  /** @param {string} text @param {string} name */
  const read = (text, name) => {
    try {
      return readMatrix(text).flatMap((row) => row.map((n) => n * (data.image_side ? INK : 1)));
    } catch (error) {
      throw new Error(`${name} of the ${what}: ${messageOf(error)}`);
    }
  };
  return { mean: read(mean, "Mean"), spread: read(spread, "Spread") };
}

/** @param {string} what inputs or targets @param {Answer} answer @param {Setup} data @param {(changes: Partial<Answer>) => void} change */
export function scalingQuestion(what, answer, data, change) {
  const label = `Scaling of the ${what}`;
  const kinds = { ...(!answer.kind && { "": "Choose…" }), ...kindsFor(data) };
  /** @param {string} name @param {"mean" | "spread"} part @param {string} example */
  const box = (name, part, example) =>
    labelled(
      `${name}s, or one for all`,
      html`<input aria-label="${name} of the ${what}" autocomplete="off" spellcheck="false" placeholder=${example}
        .value=${answer[part]} @input=${(/** @type {Event} */ event) => change({ [part]: control(event).value })} />`,
    );
  const [mean, spread] = data.image_side
    ? ["such as 0.1307", "such as 0.3081"]
    : ["such as scaler.mean_", "such as scaler.scale_"];
  const choose = (/** @type {string} */ kind) => change({ kind });
  return html`<div class="options scaling">
    ${labelled(label, select(label, kinds, answer.kind, choose))}
    ${answer.kind === "given" ? [box("Mean", "mean", mean), box("Spread", "spread", spread)] : nothing}
  </div>`;
}
