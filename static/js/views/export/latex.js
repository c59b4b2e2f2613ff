/** The working as LaTeX. It needs only amsmath. */
import { figureText, namesOf, printed } from "../inspector/quantities.js";

/** @import {Row, Token} from "../../run/types.js"; @import {Name} from "../../run/notation.js" */

const TERMS_A_LINE = 3;

/** @type {Record<string, string>} */
const SIGNS = {
  "−": "-",
  "·": "\\cdot ",
  Θ: "\\Theta ",
  Δ: "\\Delta ",
  δ: "\\delta ",
  α: "\\alpha ",
  λ: "\\lambda ",
  "∂": "\\partial ",
  "∑": "\\textstyle\\sum",
  "′": "'",
  "√": "\\surd ",
};

/** The engine's own symbols and words. @param {string} text */
const maths = (text) =>
  text
    .replace(/ ?(if|else|new) |[a-z]{3,}/g, (word) =>
      word.includes(" ") ? `\\text{${word}}` : `\\mathrm{${word}}`,
    )
    .replace(/(\d)e(−?\d+)/g, "$1{\\times}10^{$2}")
    .replace(/[^ -~]/g, (sign) => SIGNS[sign] ?? sign);

/** A user's text, which must print as it is and never run. @param {string} text */
export function verbatim(text) {
  /** @type {Record<string, string>} */
  const named = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
  };
  return text
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .replace(/[\\^~<>|{}$&#%_]/g, (sign) => (named[sign] ? `\\${named[sign]}{}` : `\\${sign}`));
}

/** @param {Name} name */
export const nameTex = ({ base, sub, sup }) =>
  `${maths(base)}${sub ? `_{${maths(sub)}}` : ""}${sup ? `^{${maths(sup)}}` : ""}`;

/** @param {Token[]} tokens @returns {string} */
function tokensTex(tokens) {
  let terms = 0;
  const parts = tokens.map((token) => {
    if (token === " + " && ++terms % TERMS_A_LINE === 0) return " \\\\\n  &\\qquad + ";
    if (typeof token === "string") return maths(token);
    if ("power" in token) return `{}^{${tokensTex(token.power)}}`;
    if ("q" in token) return namesOf(token).map(nameTex).join(" ");
    const text = maths(figureText(token));
    const bracketed = token.value < 0 || text.includes("times") ? `(${text})` : text;
    return token.fold ? `\\underbrace{${bracketed}}_{\\text{${token.fold} more}}` : bracketed;
  });
  return parts.join(" ");
}

/** @param {Row} row */
function rowTex({ name, symbols, lines = [], value = 0 }) {
  const [first, ...rest] = [symbols, ...lines].filter((tokens) => tokens.length).map(tokensTex);
  const steps = [first, ...rest].filter(Boolean).join(" \\\\\n  &= ");
  return `  ${tokensTex([name])} &= ${steps ? `${steps} = ` : ""}${maths(printed(value))}`;
}

/** @param {string} introduction already LaTeX @param {{title: string, rows: Row[]}[]} sections */
export function solutionTex(introduction, sections) {
  const parts = sections.map(
    ({ title, rows }) =>
      `\\subsection*{${verbatim(title)}}\n\\begin{align*}\n${rows.map(rowTex).join(" \\\\[1ex]\n")}\n\\end{align*}`,
  );
  return `% Needs \\usepackage{amsmath}\n\\allowdisplaybreaks\n${[introduction, ...parts].join("\n\n")}\n`;
}
