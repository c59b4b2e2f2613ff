/** What the learner has chosen and pasted on the checker's page. */
import { signal } from "../../vendor/signals.js";

export const state = {
  source: signal(/** @type {"handout" | "own"} */ ("handout")),
  request: signal({
    inputs: 2,
    hidden: [2],
    activation: "sigmoid",
    outputs: 1,
    output: "sigmoid",
    loss: "log",
    penalty: false,
    batch: false,
  }),
  notation: signal("theta"),
  handout: signal(/** @type {{spec: object, code: Record<string, string>} | null} */ (null)),
  handoutFault: signal(""),
  ownSpec: signal(""),
  pasted: signal(""),
  diagnosis: signal(/** @type {import("./verdict.js").Diagnosis | null} */ (null)),
  fault: signal(""),
};
