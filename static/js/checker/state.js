/** What the learner has chosen and pasted on the checker's page. */
import { signal } from "../../vendor/signals.js";
import { student } from "../common/person.js";
import { preferredNotation } from "../common/preferences.js";
import { remembered } from "./remembered.js";

/** There are three layouts for W and b, and the one that was chosen stays while that notation does. */
const layout = remembered("layout", "");
const isTheta = (student?.notation ?? preferredNotation.value) === "theta";
if (isTheta || ["", "theta"].includes(layout.value)) layout.value = isTheta ? "theta" : "columns";

/** @param {string} chosen */
export function chooseLayout(chosen) {
  layout.value = chosen;
  preferredNotation.value = chosen === "theta" ? chosen : "wb";
}

export const state = {
  source: remembered("source", /** @type {"handout" | "own"} */ ("handout")),
  request: remembered("request", {
    inputs: 2,
    hidden: [2],
    activation: "sigmoid",
    outputs: 1,
    output: "sigmoid",
    loss: "log",
    penalty: false,
    batch: false,
    biases: "trained",
  }),
  layout,
  conventions: remembered("conventions", /** @type {{id: string, words: string}[]} */ ([])),
  handout: signal(/** @type {{spec: object, code: Record<string, string>} | null} */ (null)),
  handoutFault: signal(""),
  ownSpec: remembered("ownSpec", ""),
  pasted: remembered("pasted", ""),
  diagnosis: signal(/** @type {import("./verdict.js").Diagnosis | null} */ (null)),
  fault: signal(""),
};
