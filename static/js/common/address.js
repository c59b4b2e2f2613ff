/**
 * The one module that reads and writes the fragment, which follows the # in the page's address,
 * and the browser's history. In the lab, each entry of the history remembers the id of its run.
 */

export const fragment = () => new URLSearchParams(location.hash.slice(1));

/** The full address of this page with that fragment. @param {string} text */
export const addressWith = (text) => `${location.origin}${location.pathname}#${text}`;

/** Reads a secret, and wipes it from the address and from this entry in the history. @param {string} name */
export function takeFromFragment(name) {
  const rest = fragment();
  const value = rest.get(name);
  rest.delete(name);
  history.replaceState(null, "", `${location.pathname}${String(rest) && `#${rest}`}`);
  return value;
}

/** The id of the run that the current entry remembers. @returns {string | undefined} */
export const runOfEntry = () => history.state?.run;

/** Adds an entry for that run, so that Back returns to the run before it. @param {string | undefined} run */
export const addEntry = (run) => history.pushState({ run }, "");

/** Gives the current entry that run and address. @param {string} run @param {string} address a full one, or # and a fragment */
export function rewriteEntry(run, address) {
  const wanted = new URL(address, location.href).href;
  if (wanted !== location.href || runOfEntry() !== run) history.replaceState({ run }, "", wanted);
}

/** Leaves the current entry with neither a run nor a fragment. */
export const clearEntry = () => history.replaceState(null, "", location.pathname);

/** Calls the listener after Back, Forward, or a new fragment. @param {() => unknown} listener */
export const onAnotherEntry = (listener) => addEventListener("popstate", listener);

/**
 * A browser keeps the page when only the fragment changes, so a page that reads its fragment once
 * has to load again.
 * @param {RegExp} [pattern] matches the fragments that need it, without their #
 */
export function reloadOnNewFragment(pattern = /^/) {
  addEventListener("hashchange", () => pattern.test(location.hash.slice(1)) && location.reload());
}
