/** My runs: one bounded list, whether it is in the browser or on the server. */
import { computed, signal } from "../../vendor/signals.js";
import { messageOf } from "../common/dom.js";
import { inBrowser, student } from "../common/person.js";
import { queue } from "../common/queue.js";
import { countNumbers } from "../run/fields.js";
import { inBrowserDatabase } from "./in-browser.js";
import { onServer } from "./on-server.js";
import { everyPin, pins, setPins } from "./pins.js";

/**
 * @import {Summary} from "../common/glance.js"
 * @import {Moment} from "../run/moment.js"
 * @typedef {{moment: Moment, summary: Summary | null, tag: string}} Run
 * @typedef {{id: string, name: string, tag: string, summary: Summary | null, size: number, updated: number, fault?: string}} Card
 *   A run without its moment. `fault` says why it could not be stored, if it could not.
 *
 * @typedef {object} Place Where runs are stored.
 * @property {() => Promise<{runs: Card[], room: number}>} list `room` is in bytes
 * @property {(id: string) => Promise<Moment>} read
 * @property {(id: string, run: Run, size: number) => Promise<unknown>} write
 * @property {(id: string, name: string) => Promise<unknown>} rename
 * @property {(id: string) => Promise<unknown>} remove
 */

export const MOST_RUNS = 100;
/** A store's own bookkeeping takes up to this much for a run. */
const SPARE_BYTES = 8192;
const BROWSER_REFUSED = "This browser is refusing to store anything more.";
const BYTES_A_NUMBER = 22;

const place = student ? onServer : inBrowserDatabase;
/** One thing at a time, so that a run is never read before its last save has been written. */
const { inTurn } = queue();
const stored = signal(/** @type {Card[]} */ ([]));
/** Runs that could not be stored last as long as this page, so that they can be saved as files. */
const unstored = signal(/** @type {Record<string, {card: Card, run: Run}>} */ ({}));

/** The newest first. */
export const cards = computed(() => {
  const loose = Object.values(unstored.value).map(({ card }) => card);
  const others = stored.value.filter(({ id }) => !unstored.value[id]);
  return [...loose, ...others].sort((a, b) => b.updated - a.updated);
});

/** Whether the place where runs are stored could not be read when it was last asked. */
export const isRefused = signal(false);
/** The tags of a student's assignments, each of which keeps its latest run. */
export const assignedTags = signal(/** @type {string[]} */ ([]));

/** @param {string} id */
export const cardOf = (id) => cards.value.find((card) => card.id === id);

async function list() {
  const { runs, room } = await place.list();
  stored.value = runs;
  return room;
}

/** Another tab may have changed the list. */
export const refresh = () =>
  inTurn(async () => {
    isRefused.value = await list().then(
      () => false,
      () => true,
    );
    if (!isRefused.value) setPins(pins.peek().filter(cardOf));
  });

/** Whether some tab has that run open, and is the one that writes it. @param {string} id */
export const isHeld = (id) => Boolean(inBrowser.read(`held ${id}`));

/** The oldest runs that nobody has asked to keep. @param {string} except */
function expendable(except) {
  const newest = stored.peek().toSorted((a, b) => b.updated - a.updated);
  const assigned = assignedTags.peek().map((tag) => newest.find((card) => card.tag === tag)?.id);
  const wanted = [except, ...assigned, ...everyPin()];
  return newest.filter(({ id, name }) => !name && !wanted.includes(id) && !isHeld(id)).reverse();
}

/** Deletes nothing unless that will be enough. @param {string} id @param {number} size */
async function makeRoom(id, size) {
  const room = await list();
  const old = stored.peek().find((card) => card.id === id);
  let bytes = size + SPARE_BYTES - (old?.size ?? 0) - room;
  let runs = stored.peek().length + Number(!old) - MOST_RUNS;
  /** @type {string[]} */
  const doomed = [];
  for (const card of expendable(id)) {
    if (bytes <= 0 && runs <= 0) break;
    doomed.push(card.id);
    [bytes, runs] = [bytes - card.size, runs - 1];
  }
  if (bytes > 0 || runs > 0) throw new Error("There is no room for it in My runs.");
  for (const other of doomed) await place.remove(other);
  stored.value = stored.peek().filter((card) => !doomed.includes(card.id));
}

/** @param {string} id @param {{card: Card, run: Run} | null} entry */
function setUnstored(id, entry) {
  const { [id]: old, ...others } = unstored.peek();
  if (old || entry) unstored.value = entry ? { ...others, [id]: entry } : others;
}

/** About how many bytes it takes as JSON. Writing many weights out to see would hold up a frame. @param {Moment} moment */
export const sizeOf = ({ snapshot: { spec, state, ...rest }, view }) =>
  state.length + JSON.stringify([rest, view]).length + BYTES_A_NUMBER * countNumbers(spec);

/** @param {string} id @param {Run} run */
async function store(id, run) {
  const [old, size] = [cardOf(id), sizeOf(run.moment)];
  const { tag, summary } = run;
  const card = {
    name: "",
    ...old,
    id,
    tag,
    summary,
    size,
    updated: Date.now() / 1000,
  };
  const write = () => place.write(id, run, size);
  const writeInRoom = () => makeRoom(id, card.size).then(write);
  try {
    // A run that is there already has hardly grown, so room is looked for only if it is refused.
    await (old && !old.fault ? write().catch(writeInRoom) : writeInRoom());
    if (old?.fault && old.name) await place.rename(id, old.name);
    stored.value = [
      ...stored.peek().filter((other) => other.id !== id),
      { ...card, fault: undefined },
    ];
    setUnstored(id, null);
  } catch (error) {
    setUnstored(id, {
      card: { ...card, fault: error instanceof DOMException ? BROWSER_REFUSED : messageOf(error) },
      run,
    });
  }
}

/** It takes its turn now, though the run may still be on its way. @param {string} id @param {Run | Promise<Run>} run */
export const keep = (id, run) => inTurn(async () => store(id, await run));

/** Tries again to store those that could not be. */
export const retry = () =>
  inTurn(async () => {
    for (const [id, { run }] of Object.entries(unstored.peek())) await store(id, run);
  });

/** @param {string} id */
export const momentOf = (id) =>
  inTurn(async () => unstored.peek()[id]?.run.moment ?? place.read(id));

/** @param {string} id @param {string} name */
export const rename = (id, name) =>
  inTurn(async () => {
    const loose = unstored.peek()[id];
    if (loose) return setUnstored(id, { ...loose, card: { ...loose.card, name } });
    await place.rename(id, name);
    stored.value = stored.peek().map((card) => (card.id === id ? { ...card, name } : card));
  });

/** @param {string} id */
export async function remove(id) {
  await inTurn(async () => {
    if (stored.peek().some((card) => card.id === id)) await place.remove(id);
    stored.value = stored.peek().filter((card) => card.id !== id);
    setUnstored(id, null);
  });
  await retry();
}

/** @param {Card} card */
export function titleOf({ name, summary }) {
  const lesson = summary?.lesson;
  return (
    name || (lesson ? `${lesson.title}, step ${lesson.index + 1}` : (summary?.settings ?? "A run"))
  );
}

addEventListener("beforeunload", (event) => {
  if (Object.keys(unstored.peek()).length) event.preventDefault();
});
