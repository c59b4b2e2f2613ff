/** Numbers and words as text. */

const MINUS = "−";

/** @param {string} text */
const signed = (text) => text.replace("e+", "e").replaceAll("-", MINUS);

/**
 * To `places` decimal places, or with an exponent where those would hide the number or sprawl.
 * @param {number} value
 * @param {number} places
 * @param {number} [least] how many digits must remain before it switches to an exponent
 */
export function decimal(value, places, least = 1) {
  const size = Math.abs(value);
  if (size === 0) return (0).toFixed(places);
  if (size >= 1e5 || size < 10 ** (least - 1 - places)) {
    return signed(value.toExponential(Math.max(0, places - 2)));
  }
  return signed(value.toFixed(places));
}

/** For the diagram, where there is room for about five characters. @param {number} value */
export function brief(value, places = 2) {
  const size = Math.abs(value);
  if (size >= 1e10 || (size && size < 1e-9)) return decimal(value, 2);
  if (size >= 10 && size < 1e5) return decimal(value, size < 100 ? 1 : 0);
  return decimal(value, size < 0.01 && size >= 0.001 ? places + 1 : places);
}

/** @param {number} value */
export function significant(value, digits = 3) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e6)) return signed(value.toExponential(digits - 1));
  return signed(size >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits));
}

/** An axis label: as short as it can be. @param {number} value */
export function tick(value) {
  const rounded = Number(value.toPrecision(10));
  const size = Math.abs(rounded);
  const far = size !== 0 && (size < 1e-3 || size >= 1e6);
  return signed(far ? rounded.toExponential() : String(rounded));
}

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en");

/** Never rounds up to 100%, which would claim that nothing is wrong. @param {number} share */
export function percent(share) {
  if (share > 0.99 && share < 1) return `${Math.floor(share * 1000 + 1e-9) / 10}%`;
  return `${Math.round(share * 100)}%`;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} text */
export const capitalised = (text) => text.replace(/^./, (first) => first.toUpperCase());
