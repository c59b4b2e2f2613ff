/** What the learner has chosen and pasted on the checker's page. */
import { signal } from "../../vendor/signals.js";
import { remembered } from "./remembered.js";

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
  layout: remembered("layout", "theta"),
  conventions: remembered("conventions", /** @type {{id: string, words: string}[]} */ ([])),
  handout: signal(/** @type {{spec: object, code: Record<string, string>} | null} */ (null)),
  handoutFault: signal(""),
  ownSpec: remembered("ownSpec", ""),
  pasted: remembered("pasted", ""),
  diagnosis: signal(/** @type {import("./verdict.js").Diagnosis | null} */ (null)),
  fault: signal(""),
};
