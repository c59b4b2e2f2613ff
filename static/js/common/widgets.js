/** Small controls that several views use. */
import { html, live, nothing, ref } from "../../vendor/lit.js";
import { clamp, control } from "./dom.js";
import { complain, say } from "./toast.js";

const ICONS = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  left: "M10.5 4v8L5 8z",
  right: "M5.5 4v8L11 8z",
  grow: "M4 6.5h8L8 1.5zM4 9.5h8l-4 5z",
  shrink: "M4 2h8L8 7zM4 14h8L8 9z",
  down: "M4 6h8l-4 5z",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/**
 * Buttons of which one is on.
 * @template {string} T
 * @param {string} label @param {Record<T, string>} options @param {string} chosen
 * @param {(value: T) => void} choose
 */
export function segmented(label, options, chosen, choose) {
  const values = /** @type {T[]} */ (Object.keys(options));
  return html`<div class="segmented" role="group" aria-label=${label}>
    ${values.map(
      (value) =>
        html`<button aria-pressed=${value === chosen} @click=${() => choose(value)}>${options[value]}</button>`,
    )}
  </div>`;
}

/**
 * @param {string} label
 * @param {Record<string, string> | string[][]} options pairs, where their order is not an object's
 * @param {string} chosen @param {(value: string) => void} choose
 */
export function select(label, options, chosen, choose) {
  const pairs = Array.isArray(options) ? options : Object.entries(options);
  return html`<select aria-label=${label} @change=${(/** @type {Event} */ e) => choose(control(e).value)}>
    ${pairs.map(
      ([value, text]) =>
        html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`,
    )}
  </select>`;
}

/** Boxes that hold typing which has not been entered yet. */
const unfinished = new WeakSet();

/**
 * A text box that shows `value`, except that a new frame never wipes out what is being typed.
 * @param {string} label @param {string} value @param {(text: string) => void} enter
 * @param {{numeric?: boolean, placeholder?: string}} [options]
 */
export function textBox(label, value, enter, { numeric = false, placeholder = "" } = {}) {
  /** @param {Element | undefined} box */
  const refresh = (box) => {
    if (box instanceof HTMLInputElement && !unfinished.has(box) && box.value !== value)
      box.value = value;
  };
  /** @param {Event} event */
  const finish = (event) => {
    if (unfinished.delete(control(event))) enter(control(event).value);
  };
  /** Escape gives up the typing, which would otherwise be entered as its dialog closed. @param {KeyboardEvent} event */
  const abandon = (event) => {
    if (event.key === "Escape" && unfinished.delete(control(event))) refresh(control(event));
  };
  return html`<input aria-label=${label} autocomplete="off" spellcheck="false" ${ref(refresh)}
    inputmode=${numeric ? "numeric" : nothing} placeholder=${placeholder || nothing}
    @input=${(/** @type {Event} */ event) => unfinished.add(control(event))}
    @keydown=${abandon} @change=${finish} @blur=${finish} />`;
}

/** A control that names itself, under that name. @param {string} label @param {unknown} content */
export const labelled = (label, content) =>
  html`<div class="labelled"><span aria-hidden="true">${label}</span>${content}</div>`;

/** @param {unknown} label @param {boolean} on @param {(on: boolean) => void} set */
export const checkbox = (label, on, set, tip = "") =>
  html`<label class="check" data-tip=${tip || nothing}>
    <input type="checkbox" .checked=${live(on)} @change=${(/** @type {Event} */ e) => set(control(e).checked)} />${label}
  </label>`;

/** Puts a floating element under its anchor, or over it if there is more room there. @param {HTMLElement} floating @param {Element} anchor */
export function placeBeside(floating, anchor) {
  const from = anchor.getBoundingClientRect();
  const { width, height } = floating.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const below = from.bottom + 6;
  const top =
    below + height > clientHeight && from.top > height + 12 ? from.top - height - 6 : below;
  floating.style.left = `${clamp(from.left, 8, clientWidth - width - 8)}px`;
  floating.style.top = `${clamp(top, 8, clientHeight - height - 8)}px`;
}

// Before Safari 18.3, a tap outside a menu closes it on an iPad only if something listens for the
// pointer there (https://bugs.webkit.org/show_bug.cgi?id=267688).
document.addEventListener("pointerdown", () => {});

/**
 * A button that opens a panel.
 * @param {string} id @param {unknown} label @param {unknown} content
 * @param {{name?: string, style?: string, onClose?: () => void}} [options] `name` is the button's accessible one, and `style` its class
 */
export function menu(id, label, content, { name, style = "button", onClose } = {}) {
  /** @param {ToggleEvent} event */
  const opening = (event) => {
    const panel = control(event);
    const place = () => placeBeside(panel, /** @type {Element} */ (panel.previousElementSibling));
    if (event.newState === "open") requestAnimationFrame(place);
    else onClose?.();
  };
  return html`<button class=${style} popovertarget=${id} aria-label=${name ?? nothing}>${label}${icon("down")}</button>
    <div id=${id} class="menu" popover @beforetoggle=${opening}><button class="close" aria-label="Close the menu" @click=${closeMenu}>×</button>${content}</div>`;
}

/** Closes the menu that an event came from. @param {Event} event */
export const closeMenu = (event) =>
  /** @type {HTMLElement | null} */ (control(event).closest("[popover]"))?.hidePopover();

/** A line of a menu, which says so if its action fails. @param {string} label @param {string} about @param {() => unknown} act */
export function item(label, about, act) {
  const choose = (/** @type {Event} */ event) => {
    closeMenu(event);
    Promise.resolve(act()).catch(complain);
  };
  return html`<button class="item" @click=${choose}><b>${label}</b><small>${about}</small></button>`;
}

/** Copies the box that is just before the button that was pressed. @param {Event} event */
export function copyPrevious(event) {
  /** @type {HTMLInputElement} */ (control(event).previousElementSibling).select();
  // navigator.clipboard is missing on a classroom server that has no TLS.
  if (document.execCommand("copy")) say({ text: "Copied." });
}

/** @param {string} label @param {string} text */
export const copyBox = (label, text) =>
  html`<div class="copy"><input readonly aria-label=${label} .value=${text} /><button class="button" @click=${copyPrevious}>Copy</button></div>`;

/** A text box that lost the focus would enter its typing, and might move the button from under the pointer. @param {Event} event */
const keepFocus = (event) => event.preventDefault();

/** A dialog's last line: its own buttons, and one that closes it. @param {unknown} left @param {unknown} right */
export const dialogActions = (left, right, close = "Cancel") =>
  html`<div class="actions">${left}<span></span>
    <div class="ending"><button type="button" class="button" @mousedown=${keepFocus} @click=${(/** @type {Event} */ event) => control(event).closest("dialog")?.close()}>${close}</button>${right}</div>
  </div>`;

/** @param {string} text */
export const faultLine = (text) =>
  text ? html`<p class="fault" role="alert">${text}</p>` : nothing;

/**
 * A `@click` listener for whatever holds buttons. The second half of a double click would send an
 * answer again, or press the button that has just moved into the first one's place.
 */
export const singleClicks = {
  capture: true,
  /** @param {MouseEvent} event */
  handleEvent(event) {
    if (event.detail < 2 || !(/** @type {Element} */ (event.target).closest("button"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
};

/** In a box of several lines, Enter alone starts another. @param {(event: Event) => void} submit */
export const onControlEnter = (submit) => (/** @type {KeyboardEvent} */ event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) submit(event);
};
