/** A student's runs, on the server. */
import { asJson, call, get } from "../common/http.js";
import { student } from "../common/person.js";

const RUNS = `api/class/students/${student?.id}/runs`;

/** @type {import("./shelf.js").Place} */
export const onServer = {
  list: () => get(RUNS),
  read: (id) => get(`${RUNS}/${id}`),
  write(id, { summary, tag }, text) {
    const body = `{"moment":${text},${JSON.stringify({ summary, tag }).slice(1)}`;
    return call(`${RUNS}/${id}`, { ...asJson(null), method: "PUT", body });
  },
  rename: (id, name) => call(`${RUNS}/${id}`, { ...asJson({ name }), method: "PATCH" }),
  remove: (id) => call(`${RUNS}/${id}`, { method: "DELETE" }),
};
