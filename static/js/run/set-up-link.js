/** Writes every setting and option as a link, and reads them back from its fragment. */
import { addressWith } from "../common/address.js";
import { countNumbers, FIELDS, readSetting, valueIn, withValues } from "./fields.js";
import { ownNotation } from "./notation.js";
import { DEFAULT_OPTIONS, options } from "./options.js";

// That makes about half a million characters, which every browser can hold.
const MOST_NUMBERS = 25_000;
const OPTION_NAMES = /** @type {import("./options.js").OptionName[]} */ (Object.keys(options));

/** @param {string} text */
const escaped = (text) =>
  encodeURIComponent(text).replace(/%(2C|5B|5D)/g, (code) => decodeURIComponent(code));

/**
 * The address that opens that spec with the page's options, or "" if the spec is too large for one.
 * @param {import("../models.js").Spec} spec @param {Record<string, string>} [overrides] of the options
 */
export function addressOf(spec, overrides = {}) {
  if (countNumbers(spec) > MOST_NUMBERS) return "";
  const settings = Object.entries(FIELDS).flatMap(([name, { codec }]) => {
    const value = valueIn(spec, name);
    return value === undefined || value === null ? [] : [[name, codec.write(value)]];
  });
  /** @type {Record<string, string>} */
  const given = { notation: ownNotation.value, ...overrides };
  const changed = OPTION_NAMES.flatMap((name) => {
    const text = given[name] ?? options[name].value;
    return text === DEFAULT_OPTIONS[name] ? [] : [[name, text]];
  });
  const pairs = [...settings, ...changed].map(([name, text]) => `${name}=${escaped(text)}`);
  return addressWith(pairs.join("&"));
}

/** The spec and the view that an address gives. Throws if it cannot be read. @param {URLSearchParams} given */
export function readAddress(given) {
  // Release 0.1.0 wrote every setting that it had, and it never scaled fractions.
  if (given.has("standardise") && given.has("precision") && !given.has("scale_fractions"))
    given.set("scale_fractions", "0");
  // It also left out the notation if that was Θ.
  if (given.has("precision") && !given.has("notation")) given.set("notation", "theta");
  const settings = [...given].filter(([name]) => !Object.hasOwn(options, name));
  const unknown = settings.find(([name]) => !Object.hasOwn(FIELDS, name));
  if (unknown) throw new Error(`there is no setting called “${unknown[0]}”`);
  const values = settings.map(([name, text]) => [name, readSetting(name, text)]);
  const axes = given.get("axes")?.split(",").filter(Boolean).map(Number);
  const seen = { options: Object.fromEntries(given), axes: axes?.length ? axes : null };
  return { spec: withValues({}, Object.fromEntries(values)), seen };
}
