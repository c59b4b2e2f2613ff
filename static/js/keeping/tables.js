/** The server may forget an upload, so whatever is kept in the browser has a copy of its table. */
import { get, upload } from "../common/http.js";

/**
 * Uploads the moment's table again if the server has lost it.
 * @template {import("../run/moment.js").Moment} M
 * @param {M} moment @param {(id: string) => Promise<string | undefined>} copyOf gives it as a run file has it
 * @returns {Promise<M>}
 */
export async function withItsTable(moment, copyOf) {
  const id = moment.snapshot.spec.data?.upload;
  if (!id || (await get(`api/datasets/${encodeURIComponent(id)}`).catch(() => null))) return moment;
  const file = { ...moment, format: "backprop-lab run", version: 1, table: await copyOf(id) };
  return upload("api/imports/run", new File([JSON.stringify(file)], "run.json"));
}
