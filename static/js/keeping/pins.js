/** The runs that this tab is comparing, by their ids, in the order in which they were ticked. */
import { effect, signal } from "../../vendor/signals.js";
import { inTab } from "../common/person.js";

export const MOST_PINS = 6;
export const pins = signal(/** @type {string[]} */ (inTab.read("pins") ?? []));
effect(() => inTab.write("pins", pins.value));

/** @param {string} id @param {boolean} on */
export function pin(id, on) {
  const others = pins.peek().filter((other) => other !== id);
  pins.value = on ? [...others, id].slice(-MOST_PINS) : others;
}
