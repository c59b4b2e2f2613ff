/** Explains whatever has a `data-tip`, on hover, keyboard focus or a tap. */
import { byId } from "./dom.js";
import { placeBeside } from "./widgets.js";

const DELAY = 350;
const CONTROLS = 'a, button:not([aria-disabled="true"]), input, select, label';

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
  const explain = (event, delay = DELAY) => {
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
    }, delay);
  };

  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, explain);
  let isTouched = false;
  document.addEventListener("pointerdown", ({ pointerType }) => {
    isTouched = pointerType !== "mouse";
  });
  // A finger cannot hover. A tap on a control is for the control, and any other asks for the tip.
  document.addEventListener("click", (event) => {
    const target = /** @type {Element} */ (event.target);
    if (isTouched && !target.closest(CONTROLS)) explain(event, 0);
  });
  for (const type of ["pointerdown", "keydown", "focusout", "scroll"]) {
    document.addEventListener(type, hide, true);
  }
}
