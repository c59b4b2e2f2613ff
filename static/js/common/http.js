/** Calls to the REST API. */

/** The response, unless it is a refusal, which is thrown in the server's words. @param {string} path @param {RequestInit} [how] */
export async function call(path, how) {
  const response = await fetch(path, how).catch(() => {
    throw new Error("The server cannot be reached just now.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered ${response.status}.`);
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
