/** What the checker keeps for as long as its tab is open. */
import { effect, signal } from "../../vendor/signals.js";
import { inTab } from "../common/person.js";

/** A signal that outlasts a reload, or a visit to another page. @template T @param {string} name @param {T} initial */
export function remembered(name, initial) {
  const held = signal(/** @type {T} */ (inTab.read(`check ${name}`) ?? initial));
  effect(() => inTab.write(`check ${name}`, held.value));
  return held;
}
