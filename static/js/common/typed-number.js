/**
 * Reads a number that a person typed. app/backprop_lab/teaching/typed_numbers.py has the same rules for the
 * server, and both are tested on the cases in tests/fixtures/typed_numbers.json.
 */

const TERM =
  /^([-+]?) ?([\d.,' ]+?)(?:(?:e| ?[×x*] ?10\^)([-+]?\d{1,3})| ?[×x*] ?10(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))?( ?%)?$/i;
const UNGROUPED = /^(?:\d+[.,]?|\d*[.,]\d+)$/;
const GROUPED = /^[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?$/;
const MOST_QUOTED = 30;

/**
 * One side of a fraction, or the whole of any other number. NaN if it cannot be read.
 * @param {string} text
 * @param {boolean} count
 */
function term(text, count) {
  const found = TERM.exec(text);
  if (!found) return Number.NaN;
  let [, sign, digits, exponent, raised = "", percent] = found;
  // These compatibility forms are the plain digits, and the minus sign.
  const power = exponent ?? raised.normalize("NFKC").replace("−", "-");
  const [grouped, ungrouped] = [GROUPED.exec(digits), UNGROUPED.test(digits)];
  if (grouped && ungrouped && (power || !count)) {
    if (grouped[1] === "," && !power) {
      const [thousands, decimal] = ["", "."].map((mark) => sign + digits.replace(",", mark));
      throw new Error(
        `does “${sign}${digits}” mean ${thousands} or ${decimal}? Type the one that you mean`,
      );
    }
  } else if (grouped) digits = digits.replaceAll(grouped[1], "");
  else if (!ungrouped) return Number.NaN;
  const value = Number(`${sign}${digits.replace(",", ".")}e${Number(power) - (percent ? 2 : 0)}`);
  return Number.isFinite(value) ? value : Number.NaN;
}

/** @param {string} text */
const tidied = (text) => text.trim().replaceAll(/\s+/g, " ");

/** @param {string} text */
function quoted(text) {
  const letters = [...tidied(text)];
  return `“${letters.slice(0, MOST_QUOTED).join("")}${letters.length > MOST_QUOTED ? "…" : ""}”`;
}

/** @param {string} text @param {boolean} count */
function read(text, count) {
  const plain = tidied(text).replaceAll(/[−–]/g, "-").replaceAll("’", "'");
  if (!plain) throw new Error("type a number, such as 0.5 or 1000");
  const [top, divisor = 1] = plain.split(/\/(.*)/, 2).map((side) => term(side.trim(), count));
  const value = top / divisor;
  if (Number.isFinite(value)) return value;
  throw new Error(`${quoted(text)} is not a number such as 0.5 or 1000`);
}

/**
 * Throws an Error with a sentence for the person, which asks if the text is ambiguous.
 * @param {string} text
 */
export const typedNumber = (text) => read(text, false);

/**
 * For a field that holds a whole number, where 1,000 and 1.000 can only be a thousand.
 * @param {string} text
 */
export function typedCount(text) {
  const value = read(text, true);
  if (!Number.isInteger(value)) throw new Error(`${quoted(text)} is not a whole number`);
  return value;
}
