/** What a text box of the lab does with text that it cannot use. */
import { messageOf } from "../common/dom.js";
import { whole } from "../common/format.js";
import { typedCount } from "../common/typed-number.js";
import { refuse } from "./session.js";

/**
 * Hands the text to `use`. If that throws, the cause is said under the box's name.
 * @param {string} label @param {(text: string) => unknown} use
 */
export const entering = (label, use) => (/** @type {string} */ text) => {
  try {
    use(text);
  } catch (error) {
    refuse(new Error(`${label}: ${messageOf(error)}`));
  }
};

/** Throws unless it is a whole number in that range. @param {string} text @param {number} least @param {number} most */
export function countWithin(text, least, most) {
  const count = typedCount(text);
  if (count >= least && count <= most) return count;
  throw new Error(`choose one from ${least} to ${whole(most)}`);
}
