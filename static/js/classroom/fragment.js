/** What follows the # in the address. */

export const fragment = () => new URLSearchParams(location.hash.slice(1));

/** Reads a secret, and wipes it from the address and from this entry in the history. @param {string} name */
export function takeFromFragment(name) {
  const rest = fragment();
  const value = rest.get(name);
  rest.delete(name);
  history.replaceState(null, "", `${location.pathname}${String(rest) && `#${rest}`}`);
  return value;
}
