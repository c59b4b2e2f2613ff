/** What a person has chosen for every page and tab of this browser. */
import { signal } from "../../vendor/signals.js";
import { inBrowser } from "./person.js";

/** @template T @param {string} name @param {T} usual */
function preference(name, usual) {
  const held = signal(/** @type {T} */ (inBrowser.read(name) ?? usual));
  addEventListener("storage", () => {
    held.value = inBrowser.read(name) ?? usual;
  });
  return {
    get value() {
      return held.value;
    },
    set value(chosen) {
      held.value = chosen;
      inBrowser.write(name, chosen);
    },
  };
}

export const NOTATIONS = { wb: "W and b", theta: "Θ, bias column" };

export const preferredNotation = preference("notation", "wb");
export const wantsAllControls = preference("all controls", false);
