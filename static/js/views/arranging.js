/** Shows and hides the panels, and on a small screen brings the one that is in use into view. */
import { effect } from "../../vendor/signals.js";
import { byId } from "../common/dom.js";
import { isEmbedded } from "../common/person.js";
import { activity, subject } from "../run/options.js";
import { isCalm, isStaged, shownPanels } from "../run/panels.js";
import { latest } from "../run/state.js";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** A stage has nothing out of view, and scrolling to it would move the page that it is inside. @param {Element} panel */
function reveal(panel) {
  if (!isStaged.peek()) panel.scrollIntoView({ block: "nearest" });
}

export const showTheResults = () => reveal(find(".results"));

/** Scrolls to the diagram, unless the person is already looking at it or at the working. */
export function showTheStep() {
  const { top, bottom, height } = find(".centre").getBoundingClientRect();
  const seen = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (seen < 0.6 * Math.min(height, innerHeight)) reveal(find(".network"));
}

/** The working comes in a later frame, and only then is its height known. */
function showWhatIsPicked() {
  let isAwaited = false;
  byId("diagram").addEventListener("click", ({ detail }) => {
    // The arrow keys pick neurons too, and the one with the focus must stay in view.
    isAwaited = detail > 0 && subject.peek() !== null;
    if (isAwaited) reveal(byId("inspector"));
  });
  effect(() => {
    void latest.inspected.value;
    if (isAwaited) queueMicrotask(() => reveal(byId("inspector")));
    isAwaited = false;
  });
}

/** A column with no panel is hidden too, and `data-columns` tells the style sheets which are left. */
function showPanels() {
  for (const panel of document.querySelectorAll("[data-panel]")) {
    const isShown = shownPanels.value.includes(panel.getAttribute("data-panel") ?? "");
    panel.toggleAttribute("hidden", !isShown);
  }
  const [centre, results] = [find(".centre"), find(".results")].map((column) => {
    const { length } = column.querySelectorAll(":scope > :not([hidden])");
    column.hidden = !length;
    column.dataset.count = String(length);
    return length;
  });
  find("main").dataset.columns = centre && results ? "both" : centre ? "centre" : "results";
}

export function startArranging() {
  effect(showPanels);
  effect(() => {
    document.body.classList.toggle("calm", isCalm.value);
    document.body.classList.toggle("in-lesson", Boolean(activity.value.lesson));
    document.body.classList.toggle("staged", isStaged.value);
    document.body.classList.toggle("presenting", isStaged.value && !isEmbedded);
  });
  showWhatIsPicked();
}
