/** Decks of slides, in IndexedDB, and as files and links. */
import { openDB } from "../../vendor/idb.js";
import { signal } from "../../vendor/signals.js";
import { addressWith } from "../common/address.js";
import { get, post } from "../common/http.js";
import { inBrowser, newId, student } from "../common/person.js";
import { withItsTable } from "./tables.js";

/**
 * @import {Moment} from "../run/moment.js"
 * @typedef {{id: string, title: string, panels: string, moment: Moment, table?: string | null}} Slide
 *   `table` is the uploaded one that it trains on, as a run file has it.
 * @typedef {{id: string, title: string, slides: Slide[], source?: string}} Deck
 *   `source` is the link that it came from, until it is changed.
 */

const FORMAT = "backprop-lab slides";
export const MOST_SLIDES = 100;
const LONGEST_TITLE = 120;

/** The one that slides are added to. */
export const deck = signal(/** @type {Deck | null} */ (null));
export const decks = signal(/** @type {{id: string, title: string}[]} */ ([]));

/** @type {Promise<import("idb").IDBPDatabase> | undefined} */
let opened;

function database() {
  opened ??= openDB("backprop-lab slides", 1, {
    upgrade: (made) => made.createObjectStore("decks", { keyPath: "id" }),
  });
  return opened;
}

/** @returns {Promise<Deck[]>} */
const stored = async () => (student ? [] : (await database()).getAll("decks"));

/** Reads the decks again, since another tab may have changed them. @param {string} [id] the one to take up */
export async function refresh(id = deck.peek()?.id ?? inBrowser.read("deck")) {
  const all = await stored();
  decks.value = all.map(({ id, title }) => ({ id, title }));
  deck.value = all.find((each) => each.id === id) ?? all[0] ?? null;
  inBrowser.write("deck", deck.value?.id ?? null);
}

/** Takes up another deck. A student's lasts only as long as the page. @param {Omit<Deck, "id">} fields */
export async function addDeck({ title, ...rest }) {
  const made = { ...rest, id: newId(), title: shortTitle(title) || "Slides" };
  if (student) deck.value = made;
  else await refresh(String(await (await database()).put("decks", made)));
}

/** Changes the deck as it is stored now, so that nothing which another tab did is lost. @param {(old: Deck) => Partial<Deck>} changes */
export async function revise(changes) {
  const shown = deck.peek();
  if (!shown) return;
  const { store, done } = (await database()).transaction("decks", "readwrite");
  const old = (await store.get(shown.id)) ?? shown;
  await Promise.all([store.put({ ...old, ...changes(old), source: undefined }), done]);
  await refresh(shown.id);
}

/** @param {string} id */
export async function removeDeck(id) {
  await (await database()).delete("decks", id);
  await refresh();
}

/** @param {unknown} text */
export const shortTitle = (text) => [...String(text ?? "").trim()].slice(0, LONGEST_TITLE).join("");

/** The moment of a run file or a link, with its title and panels among its options. @param {Moment & {table?: string | null}} given @returns {Slide} */
function slideOf({ snapshot, view, table }) {
  const { slide_title: title, panels = "" } = view?.options ?? {};
  return {
    id: newId(),
    title: shortTitle(title),
    panels: String(panels),
    moment: { snapshot, view },
    table,
  };
}

/** The other way. @param {Slide} slide @returns {Required<Moment>} */
function labelled({ title, panels, moment: { snapshot, view } }) {
  return { snapshot, view: { ...view, options: { ...view?.options, slide_title: title, panels } } };
}

/** A slide holds its own table, since the server may forget an upload. @param {Moment} moment */
export const slideFrom = async (moment) =>
  slideOf(moment.snapshot.spec.data?.upload ? await post("api/exports/run", moment) : moment);

/** The slide as a moment that this server can open. @param {Slide} slide */
export async function momentOfSlide(slide) {
  const moment = await withItsTable(labelled(slide), async () => slide.table ?? undefined);
  slide.moment.snapshot = moment.snapshot;
  return moment;
}

/** @param {Deck} given */
export function deckFile({ title, slides }) {
  const all = slides.map((slide) => ({ ...labelled(slide), table: slide.table ?? null }));
  return new Blob([JSON.stringify({ format: FORMAT, version: 1, title, slides: all })]);
}

const PHASE = /^(input|(forward|backward):\d+|cost|accumulate|gradient|update|all)$/;

/** Whether a file's slide can be listed. The server checks the rest when it is shown. @param {any} slide */
function isListable(slide) {
  const { spec, step, phase = "all" } = slide?.snapshot ?? {};
  return Boolean(spec) && Number.isInteger(step) && typeof phase === "string" && PHASE.test(phase);
}

/** @param {File} file */
export async function addDeckFromFile(file) {
  const { version, title, slides } = await new Response(file).json().catch(() => ({}));
  if (version > 1) throw new Error("it was saved by a newer Backprop Lab; upgrade to open it");
  if (!Array.isArray(slides) || !slides.every(isListable))
    throw new Error("its slides are damaged");
  if (slides.length > MOST_SLIDES) throw new Error(`a deck has at most ${MOST_SLIDES} slides`);
  await addDeck({ title, slides: slides.map(slideOf) });
}

/** A deck's link lists a short link to each of its slides. @param {Deck} given */
export async function linkTo({ title, slides }) {
  const links = [];
  for (const slide of slides) links.push((await post("api/links", await momentOfSlide(slide))).id);
  return addressWith(`slides=${links}&${new URLSearchParams({ title })}`);
}

/** @param {string[]} links @param {string} title */
export async function addDeckFromLinks(links, title) {
  if (!links.every(Boolean)) throw new Error("part of its address is missing");
  const source = String(links);
  const known = (await stored()).find((each) => each.source === source);
  if (known) return refresh(known.id);
  if (links.length > MOST_SLIDES) throw new Error(`A deck has at most ${MOST_SLIDES} slides.`);
  const slides = [];
  for (const id of links)
    slides.push(await slideFrom(await get(`api/links/${encodeURIComponent(id)}`)));
  return addDeck({ title, slides, source });
}
