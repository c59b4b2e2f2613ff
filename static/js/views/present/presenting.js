/** Fills the screen with the chosen panels, and takes a clicker through a deck. */
import { html, nothing } from "../../../vendor/lit.js";
import { computed, effect, signal } from "../../../vendor/signals.js";
import { onAnotherEntry } from "../../common/address.js";
import { byId, isShortcut, show } from "../../common/dom.js";
import { inTab, student } from "../../common/person.js";
import { queue } from "../../common/queue.js";
import { icon, menu } from "../../common/widgets.js";
import { addDeckFromLinks, deck, momentOfSlide, refresh } from "../../keeping/decks.js";
import { caption, options } from "../../run/options.js";
import { isStaged, stagePanels } from "../../run/panels.js";
import { byChoice } from "../../run/session.js";
import { classroom, link } from "../../run/socket.js";
import { frame, setup } from "../../run/state.js";
import { switchTo } from "../../run/switching.js";
import { back, step } from "../../run/transport.js";
import { panelChooser } from "./choosing.js";
import { stageChooser } from "./menu.js";

/** @import {Deck} from "../../keeping/decks.js" */

const STILL_MILLISECONDS = 2500;

/** The deck as it was when the lecture began, the slide that is on show, and any other panels chosen for it since. */
const showing = signal(/** @type {{deck: Deck, index: number, panels?: string} | null} */ (null));
/** Each press of a clicker is judged by where the one before it led. */
const presses = queue();
/** A slide that the server will not open says why once, and is then passed over. */
const refused = new Set();
let stillness = 0;

/** Call it in a turn of `changes`. A slide is only looked at until it is trained on. @param {Deck} given @param {number} index */
async function enterSlide(given, index) {
  const { snapshot, view } = await momentOfSlide(given.slides[index]);
  // A slide's panels go with it, or they would be taken for the person's choice in the next one made.
  const kept = { ...view.options, panels: options.panels.peek() };
  await switchTo({ snapshot }, { ...view, options: kept });
  showing.value = { deck: given, index };
}

/** @param {number} by */
async function turn(by) {
  const now = showing.peek();
  if (!now) return;
  let index = now.index + by;
  while (refused.has(now.deck.slides[index]?.id)) index += by;
  const slide = now.deck.slides[index];
  if (slide && !(await byChoice(() => enterSlide(now.deck, index))) && link.peek() === "open")
    refused.add(slide.id);
}

/** A slide about the arithmetic is stepped through to the end of its update before the next comes. @param {number} by */
function click(by) {
  const [now, run, slide] = [frame.peek(), setup.peek(), showing.peek()];
  if (!now || !run || !slide) return undefined;
  const start = slide.deck.slides[slide.index].moment.snapshot;
  const [first, here] = [start.phase, now.phase].map((name) => run.phases.indexOf(name ?? ""));
  const isStepped = first > 0 || (first === 0 && stagePanels().includes("working"));
  const isWithin = isStepped && here >= 0 && now.step === start.step;
  if (isWithin && by > 0 && here < run.phases.length - 1) return step();
  return isWithin && by < 0 && here > first ? back() : turn(by);
}

/** The remote is out of sight while the pointer is still. */
function wake() {
  document.body.classList.add("pointing");
  clearTimeout(stillness);
  stillness = setTimeout(() => document.body.classList.remove("pointing"), STILL_MILLISECONDS);
}

export function present() {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  isStaged.value = true;
  // An iPhone has no full screen, and a link opens without the click that it needs.
  document.documentElement.requestFullscreen?.().catch(() => {});
  wake();
}

function end() {
  [isStaged.value, showing.value] = [false, null];
  refused.clear();
  if (document.fullscreenElement) document.exitFullscreen();
}

export const toggle = () => (isStaged.peek() ? end() : present());

/** @param {Deck} given @param {number} index */
export async function presentDeck(given, index) {
  if (await byChoice(() => enterSlide(given, index))) present();
}

/** @param {string[]} links @param {string} title */
export async function enterSharedDeck(links, title) {
  await addDeckFromLinks(links, title);
  await enterSlide(/** @type {Deck} */ (deck.peek()), 0);
  present();
}

const left = inTab.read("presenting");

/** After a reload the run comes back by itself, so only the stage and the deck are needed. */
export async function resume() {
  isStaged.value = true;
  if (left.deck) await refresh(left.deck);
  const found = deck.peek();
  // Another tab may have moved the slide meanwhile.
  const index = found?.slides.findIndex(({ id }) => id === left.slide) ?? -1;
  if (found && index >= 0) showing.value = { deck: found, index };
}

function tools() {
  if (!isStaged.value) return nothing;
  const now = showing.value;
  /** @param {string} label @param {"left" | "right"} side @param {number} by */
  const arrow = (label, side, by) =>
    html`<button class="button" aria-label=${label} data-tip="${label} (${by > 0 ? "↓" : "↑"})" ?disabled=${!now?.deck.slides[now.index + by]}
      @click=${() => presses.inTurn(() => turn(by))}>${icon(side)}</button>`;
  const chooser = now
    ? panelChooser(stagePanels(), (panels) => {
        showing.value = { ...now, panels };
      })
    : stageChooser();
  return html`${now ? html`${arrow("Previous slide", "left", -1)}Slide${arrow("Next slide", "right", 1)}` : nothing}
    ${menu("stage-panels", "Panels", html`<div class="stack">${chooser}</div>`)}
    <button class="button" data-tip="Stop presenting (Escape)" @click=${end}>End</button>`;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!isStaged.peek() || !isShortcut(event)) return;
  if (event.key === "Escape" && !document.querySelector(".menu:popover-open")) end();
  const by = { PageDown: 1, PageUp: -1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || !showing.peek()) return;
  event.preventDefault();
  presses.inTurn(async () => (event.key.startsWith("Page") ? click(by) : turn(by)));
}

// On the body, so that it comes before the toolbar's keys and after those of the diagram.
document.body.addEventListener("keydown", onKey);
for (const type of ["pointermove", "pointerdown"]) document.addEventListener(type, wake);
// A neuron that has the focus takes ↓ and ↑ for itself, which only the keyboard's user expects.
byId("neurons").addEventListener("click", ({ detail, target }) => {
  if (detail && showing.peek()) /** @type {Element} */ (target).closest("button")?.blur();
});
// In full screen, the browser keeps Escape for itself.
document.addEventListener("fullscreenchange", () => document.fullscreenElement || end());
// The browser's Back leads to another run, which the slide's title is not about.
onAnotherEntry(end);
show("slide-tools", tools);
effect(() => {
  const { deck: shown, index = 0, panels } = showing.value ?? {};
  caption.value = shown
    ? {
        slide_title: shown.slides[index].title,
        slide_panels: panels ?? shown.slides[index].panels,
        slide_place: `${index + 1} of ${shown.slides.length}`,
      }
    : {};
  inTab.write(
    "presenting",
    isStaged.value ? { deck: shown?.id, slide: shown?.slides[index].id } : null,
  );
});

/** What a student is told in the class's bar, which a stage hides. */
const classNews = computed(() => {
  const { paused, following, question } = (student && classroom.value) || {};
  return [paused && "paused", following && "following", question?.id].filter(Boolean).join();
});
effect(() => void (classNews.value && end()));
