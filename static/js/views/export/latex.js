/** The working as LaTeX. It needs only amsmath. */
import { figureText, namesOf, printed } from "../inspector/quantities.js";

/** @import {Row, Token} from "../../run/types.js"; @import {Name} from "../../run/notation.js" */

/** Printed characters that fit beside a name, on a page of the article class. */
const LINE_WIDTH = 52;

/** @type {Record<string, string>} */
const SIGNS = {
  "−": "-",
  "≥": "\\ge ",
  "≤": "\\le ",
  "·": "\\cdot ",
  Θ: "\\Theta ",
  Δ: "\\Delta ",
  δ: "\\delta ",
  α: "\\alpha ",
  λ: "\\lambda ",
  μ: "\\mu ",
  "∂": "\\partial ",
  "∑": "\\textstyle\\sum",
  "′": "'",
  "√": "\\surd ",
};

/** Sets the engine's own symbols and words as mathematics. @param {string} text */
const maths = (text) =>
  text
    .replace(/ ?(if|else|new) |[a-z]{3}[a-z\d]*/g, (word) =>
      word.includes(" ") ? `\\text{${word}}` : `\\mathrm{${word}}`,
    )
    .replace(/(\d)e(−?\d+)/g, "$1{\\times}10^{$2}")
    .replace(/[^ -~]/g, (sign) => SIGNS[sign] ?? sign);

/** pdflatex stops at most characters past Latin-1. @param {string} sign */
function foreign(sign) {
  const code = sign.codePointAt(0)?.toString(16).toUpperCase();
  return SIGNS[sign] ? `$${SIGNS[sign]}$` : `[U+${code}]`;
}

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
    .replace(/[^²³]+/g, (part) => part.normalize("NFKC"))
    .replace(/\s+/g, " ")
    .replace(/[\\^~<>|{}$&#%_]/g, (sign) => (named[sign] ? `\\${named[sign]}{}` : `\\${sign}`))
    .replace(/[^ -~¡-ÿ]|[«»ÐðÞþ]/gu, foreign);
}

/** @param {Name} name */
export const nameTex = ({ base, sub, sup }) =>
  `${maths(base)}${sub ? `_{${maths(sub)}}` : ""}${sup ? `^{${maths(sup)}}` : ""}`;

/** @param {Token} token @returns {string} */
function tokenTex(token) {
  if (typeof token === "string") return maths(token);
  if ("power" in token) return `{}^{${token.power.map(tokenTex).join(" ")}}`;
  if ("q" in token) return namesOf(token).map(nameTex).join(" ");
  const text = maths(figureText(token));
  const bracketed = token.value < 0 || text.includes("times") ? `(${text})` : text;
  return token.fold ? `\\underbrace{${bracketed}}_{\\text{${token.fold} more}}` : bracketed;
}

/** Breaks a long line before a sign. @param {string} tex */
function wrapped(tex) {
  let width = 0;
  return tex.replace(/.+?(?= {2}[-+/] {2}| = |$)/g, (term) => {
    const size = term.replace(/[_^]\{[^}]*\}|\\[a-z]+/gi, "x").replace(/[ {}]/g, "").length + 1;
    const fits = width === 0 || width + size <= LINE_WIDTH;
    width = fits ? width + size : size + 4;
    return fits ? term : ` \\\\*\n  &\\qquad${term}`;
  });
}

/** A page never ends within a row. @param {Row} row */
function rowTex({ name, symbols, lines = [], value = 0 }) {
  const steps = [symbols, ...lines]
    .filter((tokens) => tokens.length)
    .map((tokens) => tokens.map(tokenTex).join(" "));
  steps.push([...steps.splice(-1), maths(printed(value))].join(" = "));
  return `  ${tokenTex(name)} &= ${steps.map(wrapped).join(" \\\\*\n  &= ")}`;
}

/** @param {string[]} introduction paragraphs of LaTeX @param {{title: string, rows: Row[]}[]} sections */
export function solutionTex(introduction, sections) {
  const parts = sections.map(
    ({ title, rows }) =>
      `\\subsection*{${verbatim(title)}}\n\\begin{align*}\n${rows.map(rowTex).join(" \\\\[1ex]\n")}\n\\end{align*}`,
  );
  return `% Needs \\usepackage{amsmath}\n\\allowdisplaybreaks\n${[...introduction, ...parts].join("\n\n")}\n`;
}
