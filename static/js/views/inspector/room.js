/** The inspector is as tall as its working, and scrolls only once the diagram has no more to give. */
import { computed, effect } from "../../../vendor/signals.js";
import { byId, sizeOf } from "../../common/dom.js";
import { options, subject, unfolded } from "../../run/options.js";
import { isIdle, shownPanels } from "../../run/panels.js";
import { setup } from "../../run/state.js";

const body = byId("inspector-body");
export const room = sizeOf(body);

/** It only grows from one phase to the next, or the diagram would jump at every step. @param {number} height */
function keepAtLeast(height) {
  const kept = Number.parseFloat(body.style.getPropertyValue("--tallest")) || 0;
  if (height > kept) body.style.setProperty("--tallest", `${height}px`);
}

const forgetHeight = () => body.style.removeProperty("--tallest");

/** @type {HTMLElement | undefined} */
let current;

/** Call it for each part that the phase leads to, as it is rendered. @param {HTMLElement} part */
export function scrollTo(part) {
  current = part;
  queueMicrotask(() => {
    const sheet = part.closest(".sheet");
    const content = sheet?.firstElementChild;
    if (!sheet || !(content instanceof HTMLElement)) return;
    keepAtLeast(content.offsetHeight);
    if (sheet.scrollHeight <= sheet.clientHeight + 1) return;
    const top = part.offsetTop - (sheet.querySelector(".sheet-bar")?.clientHeight ?? 0);
    // Without room to scroll that far, the line above would be left cut in half.
    keepAtLeast(top + sheet.clientHeight);
    sheet.scrollTo({ top });
  });
}

export function startRoom() {
  addEventListener("resize", forgetHeight);
  effect(() => {
    void [
      options.tab.value,
      isIdle.value,
      setup.value,
      subject.value,
      unfolded.value,
      shownPanels.value,
    ];
    forgetHeight();
  });
  // At another width, as on a stage, the lines break elsewhere and the phase's part has moved.
  const width = computed(() => room.value.width);
  effect(() => void (width.value && current && scrollTo(current)));
}
