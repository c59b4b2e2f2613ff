/** The controls that a link, a lesson or a teacher can hide. */
import { FIELDS } from "./fields.js";

export const HIDEABLE = {
  play: "Play",
  step: "Step",
  back: "Back",
  reset: "Reset",
  unit: "Size of a step",
  pace: "Pace",
  last_epoch: "Last epoch",
  examples: "Examples menu",
  edges: "Edges switch",
  weights: "Typing weights",
  pin: "Pin",
  runs: "My runs",
  export: "Export menu",
  sweeps: "Many runs",
  matrices: "Matrices tab",
  code: "Code tab",
  check: "Check tab",
  health: "Health tab",
  ...Object.fromEntries(
    Object.entries(FIELDS).flatMap(([name, { label, tip }]) => (tip ? [[name, label]] : [])),
  ),
};
