/**
 * Whom this page is for, and what the browser holds for them. A student's things are filed under
 * their id, so that the next person at a shared computer inherits nothing.
 */
import { clearEntry } from "./address.js";
import { byId } from "./dom.js";

/** @type {{id: string, lessons: Record<string, any>, notation: string | null} | null} */
export const student = JSON.parse(byId("student").textContent ?? "");

/** The view inside another site's page is nobody's, and leaves the browser's storage and history alone. */
export const isEmbedded = document.body.classList.contains("embed");

const STUDENTS = "backprop-lab student ";
const PREFIX = student ? `${STUDENTS}${student.id} ` : "backprop-lab ";
/** Tells the other tabs who is in a class in this browser now. */
const PRESENT = "backprop-lab present";
const FAREWELL = "backprop-lab farewell";
let hasLeft = false;

/**
 * A browser may refuse storage, or be full. The page then works on, and remembers nothing.
 * @template T @param {() => T} use
 */
function tolerantly(use) {
  try {
    return isEmbedded ? null : use();
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} kind */
const storage = (kind) => ({
  /** @param {string} key @returns {any} */
  read: (key) => tolerantly(() => JSON.parse(window[kind].getItem(PREFIX + key) ?? "null")),
  /** Null removes it. @param {string} key @param {unknown} value */
  write(key, value) {
    if (hasLeft) return;
    tolerantly(() =>
      value === null
        ? window[kind].removeItem(PREFIX + key)
        : window[kind].setItem(PREFIX + key, JSON.stringify(value)),
    );
  },
});

export const inBrowser = storage("localStorage");
export const inTab = storage("sessionStorage");

/** Clears what is held for every student but that one, and says who is here. @param {string} id */
function keepOnly(id) {
  tolerantly(() => {
    for (const store of [localStorage, sessionStorage]) {
      for (const key of Object.keys(store)) {
        if (key.startsWith(STUDENTS) && !key.startsWith(`${STUDENTS}${id} `)) store.removeItem(key);
      }
    }
    if (id) localStorage.setItem(PRESENT, id);
    else if (!student || localStorage.getItem(PRESENT) === student.id)
      localStorage.removeItem(PRESENT);
  });
}

/** The student is no longer at this browser, so the page starts again with nothing of theirs. */
export function startAsSomeoneElse() {
  if (hasLeft) return;
  hasLeft = true;
  keepOnly(tolerantly(() => localStorage.getItem(PRESENT))?.replace(student?.id ?? "", "") ?? "");
  tolerantly(() => sessionStorage.setItem(FAREWELL, "1"));
  clearEntry();
  location.reload();
}

/** Whether this page has just started again for that reason. */
export const wasStudent = Boolean(tolerantly(() => sessionStorage.getItem(FAREWELL)));
tolerantly(() => sessionStorage.removeItem(FAREWELL));

keepOnly(student?.id ?? "");
addEventListener("storage", ({ key, newValue }) => {
  if (student && key === PRESENT && newValue !== student.id) startAsSomeoneElse();
});
// A page that the browser brings back from memory may be of someone who has left since.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** Sixteen characters. `crypto.randomUUID` is missing on a classroom server that has no TLS. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => (byte % 36).toString(36)).join(
    "",
  );
