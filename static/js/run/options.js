/** How the run is shown and paced. None of it changes a number. */
import { batch, computed, signal } from "../../vendor/signals.js";
import { inTab } from "../common/person.js";

/** The options that a link carries, as the text that it carries. */
export const DEFAULT_OPTIONS = /** @type {const} */ ({
  pace: "30",
  unit: "phase",
  last_epoch: "",
  edges: "theta",
  hard: "",
  log: "",
  axes: "",
  notation: "",
  digits: "4",
  tab: "working",
  language: "numpy",
  hide: "",
  panels: "",
  chosen: "",
});

/** @typedef {keyof typeof DEFAULT_OPTIONS} OptionName */

/** While someone else's lab is on show: its options, which stand in for this page's. */
export const borrowed = signal(/** @type {Record<string, string> | null} */ (null));
/** The controls that a teacher has taken away. */
export const withheld = signal(/** @type {string[]} */ ([]));
/** In a teacher's lab: the mark by which the class follows this tab and no other. */
export const leaderMark = signal(/** @type {string} */ (inTab.read("leader") ?? ""));
/** The lesson and its step that the run on screen belongs to, if any. */
export const activity = signal(/** @type {Record<string, string>} */ ({}));

/** The title and the panels of the slide that is being presented, and its place in the deck. */
export const caption = signal(/** @type {Record<string, string>} */ ({}));
/** The same two, of whoever's lab is on show. */
export const lessonOnShow = computed(() => borrowed.value ?? activity.value);
export const captionOnShow = computed(() => borrowed.value ?? caption.value);

/** @param {string} name @param {string} initial */
function option(name, initial) {
  const own = signal(initial);
  return {
    own,
    get value() {
      return borrowed.value ? (borrowed.value[name] ?? initial) : own.value;
    },
    set value(text) {
      own.value = text;
    },
    peek: () => own.peek(),
  };
}

export const options = Object.fromEntries(
  Object.entries(DEFAULT_OPTIONS).map(([name, text]) => [name, option(name, text)]),
);

/** A function that sets an option; true is "1" and false is empty. @param {OptionName} name */
export const setOption = (name) => (/** @type {string | boolean} */ value) => {
  options[name].value = typeof value === "string" ? value : value ? "1" : "";
};

/** Sets every option. Any that is not given returns to its default. @param {Record<string, unknown>} given */
export function setOptions(given) {
  batch(() => {
    for (const [name, usual] of Object.entries(DEFAULT_OPTIONS))
      options[name].value = String(given[name] ?? usual);
  });
}

/** Whether the link, the lesson and the teacher leave that control on the page. @param {string} name */
export const offered = (name) =>
  !borrowed.value &&
  !withheld.value.includes(name) &&
  !options.hide.value.split(",").includes(name);

/** The example that the diagram follows; null is the first of each batch. */
export const followed = signal(/** @type {number | null} */ (null));
/** The neuron under the pointer or the keyboard's focus. */
export const hovered = signal(/** @type {import("../models.js").Neuron | null} */ (null));
/** What the inspector explains; null follows the phase. */
export const subject = signal(/** @type {import("../models.js").Subject | null} */ (null));
/** The term that is being pointed at in the inspector, which lights up in the diagram. */
export const pointed = signal(/** @type {import("../models.js").Subject | null} */ (null));
export const unfolded = signal(false);
/** How many examples' outer products have been added to Δ in the Matrices tab. */
export const added = signal(1);
/** A digit drawn by hand, which the diagram follows. */
export const drawing = signal(/** @type {import("../models.js").Drawing | null} */ (null));

/**
 * An option's value if it is one of those allowed, or else its default.
 * @template {OptionName} Name @template {string} Allowed
 * @param {Name} name @param {Allowed[]} allowed @returns {Allowed | (typeof DEFAULT_OPTIONS)[Name]}
 */
export const optionAmong = (name, allowed) =>
  allowed.find((text) => text === options[name].value) ?? DEFAULT_OPTIONS[name];

/** @param {number | null} row */
export function follow(row) {
  batch(() => {
    followed.value = row;
    drawing.value = null;
  });
}

/** @param {import("../models.js").Subject | null} chosen */
export function inspect(chosen) {
  batch(() => {
    subject.value = chosen;
    pointed.value = null;
    unfolded.value = false;
    if (chosen && ["code", "health"].includes(options.tab.value)) options.tab.value = "working";
  });
}
