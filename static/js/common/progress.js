/** What this browser remembers of the lessons: its learner's seed, and how far each has got. */

/** @typedef {{index: number, furthest: number, done: boolean}} Progress */

/** @param {string} key */
const recall = (key) => JSON.parse(localStorage.getItem(`backprop-lab ${key}`) ?? "null");
/** @template T @param {string} key @param {T} value */
function remember(key, value) {
  localStorage.setItem(`backprop-lab ${key}`, JSON.stringify(value));
  return value;
}

/** @returns {number} */
export const learnerSeed = () =>
  recall("seed") ?? remember("seed", crypto.getRandomValues(new Uint32Array(1))[0]);

/** @param {string} id @returns {Progress} */
export const progressOf = (id) => recall(`lesson ${id}`) ?? { index: 0, furthest: 0, done: false };

/** @param {string} id @param {Partial<Progress>} news */
export const advance = (id, news) => remember(`lesson ${id}`, { ...progressOf(id), ...news });
