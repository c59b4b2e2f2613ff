/** The Slides dialog: a deck's titles, panels and order, and its file and link. */
import { html, nothing, repeat } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { dialogById, messageOf, show } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { download } from "../../common/http.js";
import { student } from "../../common/person.js";
import { queue } from "../../common/queue.js";
import {
  copyBox,
  dialogActions,
  faultLine,
  select,
  singleClicks,
  textBox,
} from "../../common/widgets.js";
import * as keeping from "../../keeping/decks.js";
import { builtInSet } from "../../run/catalogue.js";
import { thisMoment } from "../../run/moment.js";
import { stagePanels } from "../../run/panels.js";
import { frame, spec } from "../../run/state.js";
import { phaseName } from "../narration.js";
import { panelChooser } from "./choosing.js";
import { presentDeck } from "./presenting.js";

/** @import {Deck, Slide} from "../../keeping/decks.js" */

const { deck, decks, revise, shortTitle, MOST_SLIDES } = keeping;
const dialog = dialogById("slides");
const fault = signal("");
/** What the last action left to offer: the deck's link, or the way to undo a deletion. */
const outcome = signal(
  /** @type {{link?: string, deleted?: string, undo?: () => Promise<unknown>} | void} */ (
    undefined
  ),
);
/** A title is entered as its box loses the focus, and the click that took it must find it saved. */
const actions = queue();

/** @param {() => Promise<typeof outcome.value>} action */
const act = (action) =>
  actions.inTurn(async () => {
    try {
      [outcome.value, fault.value] = [await action(), ""];
    } catch (error) {
      fault.value =
        error instanceof DOMException
          ? "This browser is refusing to store the slides."
          : messageOf(error);
    }
  });

/** @param {(slides: Slide[]) => Slide[]} change */
const reviseSlides = (change) => revise(({ slides }) => ({ slides: change(slides) }));

/** @param {Slide} slide @param {Partial<Slide>} fields */
const edit = ({ id }, fields) =>
  act(() =>
    reviseSlides((all) => all.map((each) => (each.id === id ? { ...each, ...fields } : each))),
  );

/** @param {Slide[]} all @param {Slide} slide @param {number} index */
const placed = (all, slide, index) =>
  all.filter(({ id }) => id !== slide.id).toSpliced(Math.max(0, index), 0, slide);

/** @param {Slide} slide @param {number} by @param {HTMLElement} button */
async function move({ id }, by, button) {
  await act(() =>
    reviseSlides((all) => {
      const index = all.findIndex((each) => each.id === id);
      return index < 0 ? all : placed(all, all[index], index + by);
    }),
  );
  // A row that is moved in the page loses the focus.
  button.focus();
}

/** @param {Slide} slide @param {number} index */
async function removeSlide(slide, index) {
  await reviseSlides((all) => all.filter(({ id }) => id !== slide.id));
  return { deleted: slide.title, undo: () => reviseSlides((all) => placed(all, slide, index)) };
}

/** @param {Deck} shown */
async function removeDeck(shown) {
  await keeping.removeDeck(shown.id);
  return { deleted: shown.title, undo: () => keeping.addDeck(shown) };
}

/** @param {number} index */
const presentFrom = (index) =>
  act(async () => {
    dialog.close();
    await presentDeck(/** @type {Deck} */ (deck.peek()), index);
  });

/** @param {Slide} slide @param {number} index */
function slideView(slide, index) {
  const { step, phase = "all" } = slide.moment.snapshot;
  const name = `slide ${index + 1}`;
  /** @param {string} way @param {string} sign @param {number} by */
  const arrow = (way, sign, by) =>
    html`<button class="tool" aria-label="Move ${name} ${way}" @click=${(/** @type {Event} */ event) => move(slide, by, /** @type {HTMLElement} */ (event.currentTarget))}>${sign}</button>`;
  return html`<li>
    <b>${index + 1}</b>
    ${textBox(`Title of ${name}`, slide.title, (text) => edit(slide, { title: shortTitle(text) }))}
    <div>${arrow("up", "↑", -1)}${arrow("down", "↓", 1)}
      <button class="button" aria-label="Show ${name}" @click=${() => presentFrom(index)}>Show</button>
      <span @click=${singleClicks}><button class="tool" aria-label="Delete ${name}" @click=${() => act(() => removeSlide(slide, index))}>×</button></span></div>
    ${panelChooser(slide.panels.split(",").filter(Boolean), (panels) => edit(slide, { panels }), `Panels of ${name}`)}
    <small class="aside">Step ${whole(step)}${phase === "all" ? "" : `: ${phaseName(phase).title.toLowerCase()}`}</small>
  </li>`;
}

/** @param {Deck} shown */
function deckView(shown) {
  const { id, title, slides } = shown;
  const others = decks.value.map((each) => [each.id, each.title]);
  return html`<div class="actions" @click=${singleClicks}>
      ${textBox("Title of the deck", title, (text) => act(() => revise(() => ({ title: shortTitle(text) || title }))))}
      ${others.length > 1 ? select("Deck", others, id, (other) => act(() => keeping.refresh(other))) : nothing}
      <button class="link" @click=${() => act(() => keeping.addDeck({ title: `Slides ${others.length + 1}`, slides: [] }))}>New deck</button>
      <button class="link" @click=${() => act(() => removeDeck(shown))}>Delete the deck</button>
    </div>
    ${slides.length ? html`<ol class="slides">${repeat(slides, (slide) => slide.id, slideView)}</ol>` : nothing}`;
}

function view() {
  const [shown, { link, deleted, undo }] = [deck.value, outcome.value ?? {}];
  const isEmpty = !shown?.slides.length;
  /** @param {string} label @param {(now: Deck) => Promise<typeof outcome.value>} use */
  const button = (label, use) =>
    html`<button class="button" ?disabled=${isEmpty} @click=${() => act(() => use(/** @type {Deck} */ (deck.peek())))}>${label}</button>`;
  const save = button("Save as a file", async (now) =>
    download(keeping.deckFile(now), `${now.title}.json`),
  );
  const share = button("Share", async (now) => ({ link: await keeping.linkTo(now) }));
  return html`<div class="stack">
    <h2 tabindex="-1" autofocus>Slides</h2>
    ${shown ? deckView(shown) : nothing}
    ${isEmpty ? html`<p>Bring the lab to a moment that you want to show, and choose <b>Present → Add to slides</b>. To open a saved deck, drop its file on the lab.</p>` : nothing}
    ${undo ? html`<p role="status">Deleted “${deleted}”. <button class="link" @click=${() => act(async () => void (await undo()))}>Undo</button></p>` : nothing}
    ${link ? copyBox("Link to these slides", link) : nothing}
    ${faultLine(fault.value)}
    ${dialogActions(html`<span class="actions" @click=${singleClicks}>${save}${share}</span>`, html`<button class="button primary" ?disabled=${isEmpty} @click=${() => presentFrom(0)}>Present</button>`, "Close")}
  </div>`;
}

export async function openSlides() {
  await act(() => keeping.refresh());
  dialog.showModal();
}

export async function addSlide() {
  const [panels, data, epoch] = [
    String(stagePanels()),
    spec.peek()?.data,
    frame.peek()?.epoch ?? 0,
  ];
  const title = `${builtInSet(data)?.label ?? "Your data"}${epoch ? `, after ${counted(epoch, "epoch")}` : ""}`;
  const slide = { ...(await keeping.slideFrom(await thisMoment(""))), title, panels };
  await act(async () => {
    await keeping.refresh();
    if (!deck.peek()) await keeping.addDeck({ title: "Slides", slides: [] });
    if (deck.peek()?.slides.length === MOST_SLIDES)
      throw new Error(`A deck has at most ${MOST_SLIDES} slides. Start a new one for this.`);
    await reviseSlides((all) => [...all, slide]);
  });
  dialog.showModal();
  /** @type {HTMLInputElement | null} */ (dialog.querySelector("li:last-child input"))?.select();
}

/** @param {File} file */
export async function openDeckFile(file) {
  await keeping.addDeckFromFile(file);
  await (student ? presentDeck(/** @type {Deck} */ (deck.peek()), 0) : openSlides());
}

show("slides", view);
