/** A student's runs, on the server. */
import { asJson, call, get } from "../common/http.js";
import { student } from "../common/person.js";

const RUNS = `api/class/students/${student?.id}/runs`;

/** @type {import("./shelf.js").Place} */
export const onServer = {
  list: () => get(RUNS),
  read: (id) => get(`${RUNS}/${id}`),
  write: (id, { moment, summary }) =>
    call(`${RUNS}/${id}`, { ...asJson({ moment, summary }), method: "PUT" }),
  rename: (id, name) => call(`${RUNS}/${id}`, { ...asJson({ name }), method: "PATCH" }),
  remove: (id) => call(`${RUNS}/${id}`, { method: "DELETE" }),
};
