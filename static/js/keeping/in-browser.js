/** A visitor's runs, in IndexedDB. */
import { openDB } from "../../vendor/idb.js";
import { post } from "../common/http.js";
import { withItsTable } from "./tables.js";

/** @import {Card, Place} from "./shelf.js"; @import {Moment} from "../run/moment.js" */

const MOST_BYTES = 200 * 2 ** 20;
const PARTS = ["cards", "moments", "tables"];

/** @type {Promise<import("idb").IDBPDatabase> | undefined} */
let opened;

function database() {
  opened ??= openDB("backprop-lab", 1, {
    upgrade(made) {
      for (const part of PARTS) made.createObjectStore(part);
    },
  });
  return opened;
}

/** Keeps a copy of an uploaded table, and gives its size. @param {string} id the upload's @param {Moment} moment */
async function keepTable(id, { snapshot }) {
  const held = await database();
  /** @type {Blob | undefined} */
  let table = await held.get("tables", id);
  if (!table) {
    table = new Blob([(await post("api/exports/run", { snapshot })).table]);
    await held.put("tables", table, id);
  }
  return table.size;
}

/** @param {string} id the upload's */
const keptTable = async (id) => (await (await database()).get("tables", id))?.text();

/** @type {Place} */
export const inBrowserDatabase = {
  async list() {
    /** @type {Card[]} */
    const runs = await (await database()).getAll("cards");
    return { runs, room: MOST_BYTES - runs.reduce((sum, { size }) => sum + size, 0) };
  },

  async read(id) {
    const stored = await (await database()).get("moments", id);
    if (!stored) throw new Error("That run is no longer in My runs.");
    const moment = await withItsTable(stored, keptTable);
    if (moment !== stored) {
      const card = await (await database()).get("cards", id);
      await this.write(id, { ...card, moment }, card.bare);
    }
    return moment;
  },

  async write(id, { moment, summary, tag }, bare) {
    const table = moment.snapshot.spec.data?.upload;
    const size = bare + (table ? await keepTable(table, moment) : 0);
    const change = (await database()).transaction(PARTS, "readwrite");
    const cards = change.objectStore("cards");
    const name = (await cards.get(id))?.name ?? "";
    await Promise.all([
      cards.put({ id, name, tag, summary, bare, size, updated: Date.now() / 1000, table }, id),
      change.objectStore("moments").put(moment, id),
      change.done,
    ]);
  },

  async rename(id, name) {
    const { store, done } = (await database()).transaction("cards", "readwrite");
    const card = await store.get(id);
    await Promise.all([card && store.put({ ...card, name }, id), done]);
  },

  async remove(id) {
    const change = (await database()).transaction(PARTS, "readwrite");
    const [cards, moments, tables] = PARTS.map((part) => change.objectStore(part));
    await Promise.all([cards.delete(id), moments.delete(id)]);
    const used = (await cards.getAll()).map(({ table }) => table);
    const unused = (await tables.getAllKeys()).filter((table) => !used.includes(table));
    await Promise.all([...unused.map((table) => tables.delete(table)), change.done]);
  },
};
