/** Shortens the names of columns and classes so that they can still be told apart. */
import { range } from "./dom.js";

/** How many characters two names begin with alike. @param {string[]} name @param {string[]} other */
const sharedLength = (name, other) =>
  range(name.length).find((i) => name[i] !== other[i]) ?? name.length;

/** @param {string[]} letters @param {number} most */
const beginning = (letters, most) =>
  letters.length > most
    ? `${letters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : letters.join("");

/** Keeps the word in which the name first differs from the one that is most like it. @param {string[]} name @param {number} shared @param {number} most */
function shorten(name, shared, most) {
  if (shared < most - 3) return beginning(name, most);
  const parting = Math.min(shared, name.length - 1);
  const start = Math.max(name.lastIndexOf(" ", parting) + 1, parting - most + 4);
  const ending = beginning(name.slice(start), most - 1);
  const left = most - [...ending].length;
  return (left > 3 ? beginning(name, left) : "…") + ending;
}

/** Each name in at most that many characters. @param {string[]} names @param {number} most */
export function shortNames(names, most) {
  const spelt = names.map((name) => [...name]);
  return spelt.map((name, index) => {
    if (name.length <= most) return names[index];
    const others = spelt.filter((_, i) => names[i] !== names[index]);
    return shorten(name, Math.max(0, ...others.map((other) => sharedLength(name, other))), most);
  });
}

/** Each name on one or two lines of at most that many characters. @param {string[]} names @param {number} most */
export function namesOnTwoLines(names, most) {
  const breaks = names.map((name) => (name.length > most ? name.lastIndexOf(" ", most) + 1 : 0));
  const rests = shortNames(
    names.map((name, i) => name.slice(breaks[i])),
    most,
  );
  return names.map((name, i) => [name.slice(0, breaks[i]).trimEnd(), rests[i]].filter(Boolean));
}
