/** Which panels are on show, and how many of their controls. */
import { computed, signal } from "../../vendor/signals.js";
import { wantsAllControls } from "../common/preferences.js";
import { captionOnShow, lessonOnShow, offered, options } from "./options.js";
import { frame, latest } from "./state.js";

export const PANELS = {
  network: "Network",
  working: "Working",
  boundary: "Boundary",
  loss: "Loss",
  gradients: "Gradient sizes",
};

/** More than this on a stage would be too small to read from the back of a hall. */
export const MOST_STAGED = 3;

/** Whether chosen panels fill the window, as they do in a lecture and inside another site's page. */
export const isStaged = signal(false);

/** Whether the rarer controls are folded away. A lesson or a link that hides some has chosen the rest. */
export const isCalm = computed(
  () => isStaged.value || !(wantsAllControls.value || options.hide.value),
);

/** Whether that control, which is one of the rarer ones, is on the page. @param {string} name */
export const isUnfolded = (name) => offered(name) && !isCalm.value;

/** Whether the Working tab is open with nothing to explain: before the first step, and after Play. */
export const isIdle = computed(() => {
  const { step = 0, phase = "input" } = frame.value ?? {};
  const isBetweenSteps = phase === "all" || (phase === "input" && !step);
  const hasRows = latest.inspected.value?.inspected?.rows;
  return options.tab.value === "working" && isBetweenSteps && !hasRows;
});

/** The known ones among those names, in order. @param {string} [listed] */
const known = (listed) => Object.keys(PANELS).filter((name) => listed?.split(",").includes(name));

/** Those that a stage shows. Unless some have been chosen, they follow what is being done. */
export function stagePanels() {
  const chosen = known(captionOnShow.value.slide_panels || options.panels.value).slice(
    0,
    MOST_STAGED,
  );
  if (chosen.length) return chosen;
  return isIdle.value ? ["network", "boundary", "loss"] : ["network", "working"];
}

/** With commas between, so that nothing is redrawn unless they change. */
const listed = computed(() => {
  if (isStaged.value) return String(stagePanels());
  const all = Object.keys(PANELS).filter((name) => name !== "gradients" || !isCalm.value);
  return String(known(lessonOnShow.value.lesson_panels)) || String(all);
});

export const shownPanels = computed(() => listed.value.split(","));
