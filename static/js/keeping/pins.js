/** The runs that this tab is comparing, by their ids, in the order in which they were ticked. */
import { computed, effect, signal } from "../../vendor/signals.js";
import { inTab } from "../common/person.js";
import { activity } from "../run/options.js";

export const MOST_PINS = 6;

/** Each step of a lesson sets its own scene, so it has ticks of its own. Outside one this is empty. */
const scene = computed(() => [activity.value.lesson, activity.value.lesson_index].join(""));
const byScene = signal(/** @type {Record<string, string[]>} */ (inTab.read("pins") ?? {}));
effect(() => inTab.write("pins", byScene.value));

export const pins = computed(() => byScene.value[scene.value] ?? []);
export const everyPin = () => Object.values(byScene.peek()).flat();

/** @param {string[]} ids */
export function setPins(ids) {
  byScene.value = { "": byScene.peek()[""] ?? [], [scene.peek()]: ids.slice(-MOST_PINS) };
}

/** @param {string} id @param {boolean} on */
export function pin(id, on) {
  const others = pins.peek().filter((other) => other !== id);
  setPins(on ? [...others, id] : others);
}
