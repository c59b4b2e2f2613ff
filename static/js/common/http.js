/** Calls to the REST API. */

/** The response, unless it is a refusal, which is thrown in the server's words. @param {string} path @param {RequestInit} [how] */
export async function call(path, how) {
  const response = await fetch(path, how).catch(() => {
    throw new Error("The server cannot be reached just now.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  const text = refusal.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(text), { status: response.status });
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
