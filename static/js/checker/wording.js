/** The server words a mistake with Θ. This puts it in the learner's notation. */
import { typeset } from "../common/prose.js";

/** With W and b, a matrix has the number of the layer that it feeds, not the one that feeds it. */
const WITH_W = [
  ["(Θ⁽ˡ⁾)ᵀ", "(W⁽ˡ⁺¹⁾)ᵀ"],
  ["δ⁽ˡ⁺¹⁾(a⁽ˡ⁾)ᵀ", "δ⁽ˡ⁾(a⁽ˡ⁻¹⁾)ᵀ"],
  ["Θ", "W"],
];

/** @param {string} text @param {string} notation */
export function wording(text, notation) {
  const markup = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  if (notation !== "wb") return typeset(markup);
  return typeset(
    WITH_W.reduce((so, [theta, w]) => so.replaceAll(theta, w), markup),
    "[]",
  );
}
