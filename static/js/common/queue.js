/** Tasks that take turns: each starts when the one before it has ended, however that went. */
import { signal } from "../../vendor/signals.js";

export function queue() {
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  const waiting = signal(0);
  return {
    isBusy: () => waiting.value > 0,

    /** @template T @param {() => T | Promise<T>} task @returns {Promise<T>} */
    inTurn(task) {
      waiting.value = waiting.peek() + 1;
      const done = last.then(task).finally(() => waiting.value--);
      last = done.catch(() => {});
      return done;
    },

    /** Starts it after those that are waiting now, but holds nobody up. @template T @param {() => Promise<T>} task */
    afterwards: (task) => (waiting.peek() ? last.then(task) : task()),
  };
}
