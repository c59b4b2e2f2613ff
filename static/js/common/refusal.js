/** A refusal by the server, in the page's words. Its own name fields by their paths, for scripts. */
import { capitalised } from "./format.js";

/** What the pages call the fields whose own names would not do, by the end of their paths. @type {Record<string, string>} */
export const labels = {
  hidden: "Hidden layers",
  max_parameters: "Most parameters",
  max_epochs: "Most epochs",
  gradient: "That cannot be checked",
  grid: "Too much to try at once",
};

/** These causes mean nothing without the name of their field. */
const NEEDS_A_SUBJECT = /^(it\b|give (an? |at most |\d)|\d)/;
const PLAINER = [
  [/^(Input|String|List) should/, "it should"],
  ["less than or equal to", "at most"],
  ["greater than or equal to", "at least"],
];

/** @param {string} path @param {string} detail */
function reworded(path, detail) {
  const cause = PLAINER.reduce((text, [old, plain]) => text.replace(old, `${plain}`), detail);
  // The page puts the file's name in front.
  if (path === "file") return cause;
  const parts = path.split(".").filter((part) => !/^\d+$/.test(part));
  const known = parts.findLast((part) => Object.hasOwn(labels, part));
  const label = labels[parts.slice(-2).join(".")] ?? (known && labels[known]);
  const own = NEEDS_A_SUBJECT.test(cause) && parts.at(-1)?.replaceAll("_", " ");
  return capitalised(label || own ? `${label || own}: ${cause}` : cause);
}

export class Refusal extends Error {
  /** @param {string} detail @param {number} [status] of a REST call */
  constructor(detail, status) {
    const causes = detail.split(/; (?=[a-z][\w.]*: )/).map((part) => {
      const [, path, cause] = /^([a-z][\w.]*): (.*)$/s.exec(part) ?? [];
      return path ? reworded(path, cause) : part;
    });
    super([...new Set(causes)].join("; "));
    this.status = status;
    this.detail = detail;
  }
}
