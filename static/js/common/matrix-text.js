/** Reads a matrix as people paste one: from a spreadsheet, NumPy, MATLAB, LaTeX or a textbook. */

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** A name such as Theta1 or W^{(1)}, up to its equals sign. */
const NAME = /^(?:[^=[(]|\(\w+\)|\[\w+\])*=/;
/** LaTeX's environments, with an array's list of columns, and its brackets and dollar signs. */
const LATEX =
  /\\begin\{array\}\{[^}]*\}|\\(begin|end)\{[\w*]+\}|\\(left|right)\S|(?<!\\)\\[[\]]|\$/g;
const CODE = /,\s*dtype=[\w.]+|[\w.]*(array|tensor|matrix)\(|[()]/g;

/** Throws, naming the cause, if it is not a rectangle of numbers. @param {string} text */
export function readMatrix(text) {
  let plain = text.replace(LATEX, "").replace(NAME, "").replace(CODE, "").replace(/[−–]/g, "-");
  // With blanks between the numbers and none after any comma, a comma is a decimal mark.
  if (/\d[ \t]+-?\d/.test(plain) && !/[.[]|,\s/.test(plain)) plain = plain.replaceAll(",", ".");
  // NumPy wraps a long row over several lines, so its brackets alone say where rows end.
  const rowEnd = /\[\s*\[/.test(plain) ? /\]/ : /[\]\r\n;]|\\\\/;
  const rows = plain
    .split(rowEnd)
    .map((row) => row.split(/[\s,;&[]+/).filter(Boolean))
    .filter((row) => row.length);
  if (!rows.length) throw new Error("it is empty");
  for (const [index, row] of rows.entries()) {
    const stray = row.find((word) => !NUMBER.test(word) || !Number.isFinite(Number(word)));
    if (stray) throw new Error(`“${stray}” in row ${index + 1} is not a number`);
    if (row.length !== rows[0].length) {
      throw new Error(
        `row ${index + 1} has ${row.length} numbers, but row 1 has ${rows[0].length}`,
      );
    }
  }
  return rows.map((row) => row.map(Number));
}

/** @param {number[][]} rows */
export const writeMatrix = (rows) => rows.map((row) => row.join("  ")).join("\n");
