/** How far the learner has got in each lesson. A student's is on the server, and follows them. */
import { asJson, call } from "./http.js";
import { inBrowser, student } from "./person.js";

/**
 * @typedef {{correct: boolean, html: string, answer: string, reveal: object | null, given: string}} Settled
 * @typedef {{index: number, furthest: number, done: boolean, settled: Record<number, Settled>}} Progress
 */

/** Stands in for the browser's storage where that is refused. @type {Record<string, Partial<Progress>>} */
const known = student?.lessons ?? {};
let sending = Promise.resolve();

/** @type {number} */
export const learnerSeed = inBrowser.read("seed") ?? crypto.getRandomValues(new Uint32Array(1))[0];
inBrowser.write("seed", learnerSeed);

/** @param {string} id @returns {Progress} */
export const progressOf = (id) => ({
  index: 0,
  furthest: 0,
  done: false,
  settled: {},
  // The browser's copy is never older than the server's: it is written first, by every tab.
  ...(inBrowser.read(`lesson ${id}`) ?? known[id]),
});

/** @param {string} id @param {Partial<Progress>} news */
export function advance(id, news) {
  known[id] = { ...progressOf(id), ...news };
  inBrowser.write(`lesson ${id}`, known[id]);
  if (!student) return;
  const path = `api/class/students/${student.id}/lessons/${encodeURIComponent(id)}`;
  // Finish leaves the page, hence `keepalive`. If one is lost, the next one makes up for it.
  const send = () => call(path, { ...asJson(known[id]), method: "PUT", keepalive: true });
  sending = sending.then(send).then(
    () => {},
    () => {},
  );
}
