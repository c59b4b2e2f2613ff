/** Ties views to elements, and elements' sizes to signals. */
import { render } from "../../vendor/lit.js";
import { effect, signal } from "../../vendor/signals.js";

/** @typedef {{width: number, height: number, rem: number}} Size */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/** The control that an event came from. @param {Event} event */
export const control = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** When a control that the keyboard is on goes away, the panel that held it takes the focus. @param {Element} focused @param {HTMLElement} panel */
function rescueFocus(focused, panel) {
  if (focused.isConnected || document.activeElement !== document.body) return;
  if (!panel.hasAttribute("tabindex")) {
    panel.tabIndex = -1;
    panel.addEventListener("blur", () => panel.removeAttribute("tabindex"), { once: true });
  }
  panel.focus({ preventScroll: true });
}

/** Renders `view` now and whenever a signal that it reads changes. @param {string} id @param {() => unknown} view */
export function show(id, view) {
  const element = byId(id);
  effect(() => {
    const focused = document.activeElement;
    const held = element.contains(focused) && focused?.matches(":focus-visible");
    const panel =
      held && (focused?.closest(".sheet, dialog, .card") ?? document.querySelector("main"));
    render(view(), element);
    if (focused && panel instanceof HTMLElement) queueMicrotask(() => rescueFocus(focused, panel));
  });
}

export const remPixels = () =>
  Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @param {Element} element */
export function sizeOf(element) {
  const size = signal(/** @type {Size} */ ({ width: 0, height: 0, rem: 14 }));
  new ResizeObserver(([{ contentRect }]) => {
    size.value = { width: contentRect.width, height: contentRect.height, rem: remPixels() };
  }).observe(element);
  return size;
}

/**
 * A cleared context whose units are CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function blankContext(canvas, width, height) {
  const ratio = window.devicePixelRatio;
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  }
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(ratio, ratio);
  return context;
}

/** Where a pointer is within an element. @param {MouseEvent} event @param {Element} element */
export function pointerIn(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** @param {string} query */
export function media(query) {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, index) => index);

/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Whether a key is for the page as a whole, and not for a box, a menu or the browser. @param {KeyboardEvent} event */
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.defaultPrevented) &&
  !(/** @type {Element} */ (event.target).closest("input, select, textarea, dialog, [popover]"));
