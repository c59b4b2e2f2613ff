/** Explains whatever has a `data-tip`, on hover or keyboard focus. */
import { byId } from "./dom.js";
import { placeBeside } from "./widgets.js";

const DELAY = 350;

export function startTooltips() {
  const tooltip = byId("tooltip");
  let timer = 0;
  /** @type {Element | undefined} */
  let described;

  const hide = () => {
    clearTimeout(timer);
    described?.removeAttribute("aria-describedby");
    tooltip.togglePopover(false);
  };

  /** @param {Event} event */
  const explain = (event) => {
    hide();
    const target = /** @type {Element} */ (event.target);
    const owner = target.closest?.("[data-tip]");
    if (!owner || (event.type === "focusin" && !target.matches(":focus-visible"))) return;
    timer = setTimeout(() => {
      if (!owner.isConnected) return;
      tooltip.textContent = owner.getAttribute("data-tip");
      tooltip.togglePopover(true);
      placeBeside(tooltip, owner);
      described = target;
      target.setAttribute("aria-describedby", tooltip.id);
    }, DELAY);
  };

  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, explain);
  for (const type of ["pointerdown", "keydown", "focusout", "scroll"]) {
    document.addEventListener(type, hide, true);
  }
}
