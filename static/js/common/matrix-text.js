/** Reads a matrix as people paste one: from a spreadsheet, NumPy, MATLAB, LaTeX or a textbook. */
import { messageOf } from "./dom.js";
import { typedNumber } from "./typed-number.js";

/** A name such as Theta1 or W^{(1)}, up to its equals sign. */
const NAME = /^(?:[^=[(]|\(\w+\)|\[\w+\])*=/;
/** LaTeX's environments, with an array's list of columns, and its brackets and dollar signs. */
const LATEX =
  /\\begin\{array\}\{[^}]*\}|\\(begin|end)\{[\w*]+\}|\\(left|right)\S|(?<!\\)\\[[\]]|\$/g;
const CODE = /,\s*dtype=[\w.]+|[\w.]*(array|tensor|matrix)\(|[()]/g;

/** Throws, naming the cause, if it is not a rectangle of numbers. @param {string} text */
export function readMatrix(text) {
  const plain = text.replace(LATEX, "").replace(NAME, "").replace(CODE, "");
  // With blanks between the numbers and none after any comma, a comma is part of a number.
  const hasInnerCommas = /\d[ \t]+[-−–]?\d/.test(plain) && !/[.[]|,\s/.test(plain);
  const between = hasInnerCommas ? /[\s;&]+/ : /[\s,;&[]+/;
  // NumPy wraps a long row over several lines, so its brackets alone say where rows end.
  const rowEnd = /\[\s*\[/.test(plain) ? /\]/ : /[\]\r\n;]|\\\\/;
  const rows = plain
    .split(rowEnd)
    .map((row) => row.split(between).filter(Boolean))
    .filter((row) => row.length);
  if (!rows.length) throw new Error("it is empty");
  const numbers = rows.map((row, index) => {
    try {
      return row.map(typedNumber);
    } catch (error) {
      throw new Error(`in row ${index + 1}, ${messageOf(error)}`);
    }
  });
  const odd = rows.findIndex((row) => row.length !== rows[0].length);
  if (odd < 0) return numbers;
  throw new Error(
    `row ${odd + 1} has ${rows[odd].length} numbers, but row 1 has ${rows[0].length}`,
  );
}

/** @param {number[][]} rows */
export const writeMatrix = (rows) => rows.map((row) => row.join("  ")).join("\n");
