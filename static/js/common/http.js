/** Calls to the REST API. */
import { Refusal } from "./refusal.js";

/** The response, unless it is a refusal, which is thrown. @param {string} path @param {RequestInit} [how] */
export async function call(path, how) {
  const response = await fetch(path, how).catch(() => {
    throw new Error("The server cannot be reached just now.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  const text = refusal.detail ?? `The server answered ${response.status}.`;
  throw new Refusal(text, response.status);
}

/** @param {unknown} body @param {AbortSignal} [signal] @returns {RequestInit} */
export const asJson = (body, signal) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
  signal,
});

/** @param {string} path @param {unknown} body @param {AbortSignal} [signal] */
export const post = async (path, body, signal) => (await call(path, asJson(body, signal))).json();

/** @param {string} path @param {AbortSignal} [signal] */
export const get = async (path, signal) => (await call(path, { signal })).json();

/** @param {string} path @param {File} file */
export async function upload(path, file) {
  const body = new FormData();
  body.set("file", file);
  return (await call(path, { method: "POST", body })).json();
}

/** Hands the user a file. @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A part of the page that is fetched when it is first needed. The browser's own words for a failure
 * mean nothing to a learner, and it may remember the failure until the page is loaded again.
 * @template T @param {Promise<T>} importing
 */
export const loaded = (importing) =>
  importing.catch((cause) => {
    throw new Error(
      "That part of the lab could not be fetched. Check the connection, then reload the page.",
      { cause },
    );
  });
