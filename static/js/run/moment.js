/** A snapshot with what was on screen: the one form of a run in My runs, links, files and set-ups. */
import { ownNotation } from "./notation.js";
import { activity, options } from "./options.js";
import { request } from "./socket.js";
import { view } from "./transport.js";

/**
 * @import {Snapshot} from "../models.js"
 * @typedef {{options?: Record<string, string>} & Partial<typeof view.value>} Seen
 * @typedef {{snapshot: Snapshot, view?: Seen}} Moment
 */

/** @returns {Promise<Snapshot>} */
export const takeSnapshot = async () => (await request({ type: "snapshot" })).snapshot;

/** @param {Record<string, string>} more options @returns {Seen} */
function seenWith(more) {
  const { focus: _hovered, page: _page, visible: _visible, ...seen } = view.peek();
  const texts = Object.entries(options).map(([name, option]) => [name, option.peek()]);
  return { ...seen, options: { ...Object.fromEntries(texts), ...more } };
}

/** For the person themselves, so it includes their place in a lesson. */
export const ownView = () => seenWith(activity.peek());

/** That view with nothing hidden, and no lesson around it. @param {Seen} seen @returns {Seen} */
export function outOfLesson(seen) {
  const { lesson, ...given } = seen.options ?? {};
  return lesson ? { ...seen, options: { ...given, hide: "" } } : seen;
}

/** For someone else. @returns {Promise<Required<Moment>>} */
export async function thisMoment(hide = options.hide.peek()) {
  const seen = seenWith({ hide, notation: ownNotation.peek() });
  return { snapshot: await takeSnapshot(), view: seen };
}
