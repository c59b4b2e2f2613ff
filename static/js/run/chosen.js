/**
 * Remembers which settings the person chose. Those go with them to the next problem, while
 * whatever an example or a data set chose goes away with it.
 */
import { FIELDS, valueIn } from "./fields.js";
import { options, withheld } from "./options.js";
import { setup } from "./state.js";

/** The names of the settings that the person chose. */
export function chosenNames() {
  const [listed, names] = [options.chosen.peek(), Object.keys(FIELDS)];
  if (listed) return names.filter((name) => listed.split(",").includes(name));
  // A link or a file may not say. Then whatever is unusual for its data was somebody's choice.
  return names.filter((name) => setup.peek()?.unusual.includes(FIELDS[name].path));
}

/**
 * Records those as the person's choices, unless the server refuses the change that made them so.
 * @param {() => string[]} names asked for afterwards, since other changes may be on their way @param {Promise<boolean>} accepted
 */
export async function recordChosen(names, accepted) {
  if (!(await accepted)) return false;
  options.chosen.value = [...new Set(names())].sort().join(",") || "none";
  return true;
}

/**
 * The settings that stay when the problem changes. One that a teacher has hidden or locked
 * stays as well.
 * @param {import("../models.js").Spec} spec
 * @returns {Record<string, any>}
 */
export function carriedSettings(spec) {
  const chosen = chosenNames();
  const stays = (/** @type {string} */ name) =>
    chosen.includes(name) || withheld.peek().includes(name);
  const names = Object.keys(FIELDS).filter((name) => FIELDS[name].tip && stays(name));
  return Object.fromEntries(names.map((name) => [name, valueIn(spec, name)]));
}
