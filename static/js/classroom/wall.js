/** The class as its teacher sees it, kept up to date while the page is on show. */
import { batch, signal } from "../../vendor/signals.js";
import { fragment } from "../common/address.js";
import { asJson, call, get } from "../common/http.js";
import { complain } from "../common/toast.js";
import { sentence } from "./forms.js";

/**
 * @import {Summary} from "../common/glance.js"
 * @typedef {{id: string, name: string, help: boolean, online: boolean, stuck: boolean, summary: Summary | null}} Student
 * @typedef {{done: number, total: number, attempts: number}} Progress
 * @typedef {{id: string, kind: string, title: string, progress: Record<string, Progress>}} Assignment
 * @typedef {object} Wall
 * @property {string} name
 * @property {string} code
 * @property {boolean} locked
 * @property {{paused: boolean, following: boolean, hide_names: boolean, projected: string | null, notation: string | null, setup: {hide: string[], locked: string[]} | null}} control
 * @property {Student[]} students
 * @property {{id: string, name: string}[]} removed
 * @property {import("./spread.js").Question | null} question
 * @property {Assignment[]} assignments
 * @property {{name: string, count: number}[]} mistakes
 */

const POLL_MS = 500;
const PATIENCE_MS = 5000;

export const classId = encodeURIComponent(fragment().get("class") ?? "");
export const classPath = `api/classes/${classId}`;
export const wall = signal(/** @type {Wall | null} */ (null));
/** Why the wall is missing or out of date. */
export const trouble = signal("");
let timer = 0;
let asked = 0;

export async function refresh() {
  clearTimeout(timer);
  if (document.hidden) return;
  const turn = ++asked;
  const [news, fault] = await get(classPath, AbortSignal.timeout(PATIENCE_MS)).then(
    (reply) => [reply, ""],
    // The class has been deleted, or is not this browser's any more, so nothing of it may stay.
    (error) => [[403, 404].includes(error.status) ? null : wall.peek(), sentence(error)],
  );
  if (turn !== asked) return;
  timer = setTimeout(refresh, news ? POLL_MS : PATIENCE_MS);
  batch(() => {
    wall.value = news;
    trouble.value = fault;
  });
}

export function watchWall() {
  document.addEventListener("visibilitychange", refresh);
  refresh();
}

/** Changes the class and shows the result. @param {string} method @param {string} path @param {unknown} [body] */
export async function change(method, path, body) {
  const response = await call(classPath + path, { ...asJson(body), method });
  await refresh();
  return response;
}

/** @param {Record<string, unknown>} news */
export const set = (news) => change("PATCH", "", news).catch(complain);

/** @type {Map<string, number>} */
const numbers = new Map();

/** A student's name, or a number that stays theirs while names are hidden. @param {Student} student */
export function nameOf({ id, name }) {
  if (!wall.value?.control.hide_names) return name;
  // Drawn by id, since the wall's order could give names away.
  for (const other of wall.value.students.map((student) => student.id).sort()) {
    if (!numbers.has(other)) numbers.set(other, numbers.size + 1);
  }
  return `Student ${numbers.get(id) ?? ""}`;
}
