/** Sets the server's sentences, whose layers are in round brackets for Θ and in square ones for W. */
import { typeset } from "../common/prose.js";

/** @param {string} text @param {string} layout */
export const wording = (text, layout) =>
  typeset(text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"), layout);
