/** The Matrices tab: one layer's step for the whole batch, and Δ one example at a time. */
import { html, nothing, ref } from "../../../vendor/lit.js";
import { range } from "../../common/dom.js";
import { icon, select } from "../../common/widgets.js";
import { layerNumber, matrixInto, quantity, symbol, usesW } from "../../run/notation.js";
import { added, inspect } from "../../run/options.js";
import { parsePhase } from "../../run/state.js";
import { rowsOf } from "../../run/wire.js";
import { printed } from "./quantities.js";
import { scrollTo } from "./room.js";

/** @import {Frame, Setup} from "../../run/types.js" */

/**
 * @typedef {object} Look
 * @property {[number, number]} [columns] the part of the matrix to show
 * @property {"ones" | "struck"} [first] how its column 0 is marked
 * @property {boolean} [isWeights] whether a cell leads to a weight's working
 */

/** These come with an example in each row. With W and b an example is a column, as in the code. */
const OF_EXAMPLES = ["source", "z", "a", "y", "returned", "delta"];

/** @param {Frame} now @param {string} name @param {unknown} title @param {Look} look */
function matrix(now, name, title, { columns: [from, to] = [0, Infinity], first, isWeights } = {}) {
  const [table, values] = [now.inspected?.tables?.[name], now.arrays[`table.${name}`]];
  if (!table || !values) return nothing;
  const [[height, width], [top, left]] = table;
  const [end, layer] = [Math.min(to, width), now.inspected?.layer ?? 2];
  const columns = range(values.shape[1]).filter((c) => left + c >= from && left + c < end);
  if (!columns.length) return nothing;
  const cut = left + columns[0] > from || left + (columns.at(-1) ?? 0) < end - 1;
  /** @param {number} value @param {number} r @param {number} c */
  const cell = (value, r, c) => {
    const pick = () => inspect({ kind: "weight", layer, unit: top + r, column: left + c });
    const text =
      Number.isInteger(value) && Math.abs(value) <= 1
        ? String(value).replace("-", "−")
        : printed(value);
    return html`<td class=${left + c === 0 ? (first ?? "") : ""} @click=${isWeights ? pick : null}>${text}</td>`;
  };
  const isTurned = usesW() && OF_EXAMPLES.includes(name);
  const [down, across] = isTurned ? ["columns", "rows"] : ["rows", "columns"];
  const more = cut ? [html`<td>…</td>`] : [];
  const cells = rowsOf(values).map((row, r) => [
    ...columns.map((c) => cell(row[c], r, c)),
    ...more,
  ]);
  const lines = isTurned ? cells[0].map((_, c) => cells.map((row) => row[c])) : cells;
  const about = [
    (isTurned ? [end - from, height] : [height, end - from]).join(" × "),
    values.shape[0] < height ? `${down} ${top + 1}–${top + values.shape[0]}` : "",
    cut ? `${columns.length} ${across} from ${left + columns[0]}` : "",
  ];
  return html`<figure class="matrix ${isWeights ? "pickable" : ""}" data-matrix=${name}>
    <figcaption><span class="formula">${title}</span> <small>${about.filter(Boolean).join(", ")}</small></figcaption>
    <table>${lines.map((line) => html`<tr>${line}</tr>`)}</table>
  </figure>`;
}

/** Column 0 is the bias's, which only Θ keeps among the others. @param {Look["first"]} first @returns {Look} */
const withOnes = (first = "ones") => (usesW() ? { columns: [1, Infinity] } : { first });

/** A matrix shaped like Θ; with W and b, as two. @param {Frame} now @param {string} name @param {(part: unknown) => unknown} title */
function likeTheta(now, name, title, base = "") {
  const layer = now.inspected?.layer ?? 2;
  if (!usesW())
    return matrix(now, name, title(symbol(matrixInto(layer, base || "Θ"))), {
      isWeights: true,
      first: "ones",
    });
  return [
    matrix(now, name, title(symbol(matrixInto(layer, base || "W"))), {
      isWeights: true,
      columns: [1, Infinity],
    }),
    matrix(now, name, title(symbol(matrixInto(layer, `${base}b`))), {
      isWeights: true,
      columns: [0, 1],
    }),
  ];
}

/** @param {Frame} now */
function outerProducts(now) {
  if (!now.inspected?.tables?.outer) return nothing;
  const count = Math.min(added.value, now.batch_size);
  const move = (/** @type {number} */ by) => () => {
    added.value = ((count - 1 + by + now.batch_size) % now.batch_size) + 1;
  };
  const [delta, a] = [symbol({ base: "δ" }), symbol({ base: "a" })];
  return html`<div class="pager" role="group" aria-label="Outer products">
      <button aria-label="One example fewer" @click=${move(-1)}>${icon("left")}</button>
      <span>Example <b>${count}</b> of this batch's ${now.batch_size}</span>
      <button aria-label="Add the next example" @click=${move(1)}>${icon("right")}</button>
    </div>
    <div class="matrices">
      ${matrix(now, "one_delta", delta)}<span class="formula">·</span>
      ${matrix(now, "one_source", html`${a}<sup>T</sup>`, withOnes())}<span class="formula">=</span>
      ${matrix(now, "outer", "Its outer product", withOnes())}
    </div>`;
}

let scrolledTo = "";

/** @param {Frame} now @param {Setup} run */
export function matricesView(now, run) {
  const layer = now.inspected?.layer;
  if (!layer) return nothing;
  const of = (/** @type {string} */ base, at = layer) => symbol(quantity(base, at));
  const [theta, T] = [symbol(matrixInto(layer)), html`<sup>T</sup>`];
  const source = layer === 2 ? symbol({ base: "X" }) : of("a", layer - 1);
  const [ahead, deltaAhead] = [symbol(matrixInto(layer + 1)), of("δ", layer + 1)];
  const formulas = usesW()
    ? {
        z: html`${theta} ${source} + ${symbol(matrixInto(layer, "b"))}`,
        returned: html`${ahead}${T} ${deltaAhead}`,
        sum: html`${of("δ")} ${source}${T}`,
      }
    : {
        z: html`${source} ${theta}${T}`,
        returned: html`${deltaAhead} ${ahead}`,
        sum: html`${of("δ")}${T} ${source}`,
      };
  const biasSum = html`${symbol(matrixInto(layer, "Δb"))} = each row of ${of("δ")}, added up`;
  const isOutput = layer === run.sizes.length;
  const total = Math.min(added.value, now.batch_size);

  /** @param {string[]} kinds the phases that it belongs to @param {string} title @param {unknown[]} parts */
  const section = (kinds, title, parts, extra = /** @type {unknown} */ (nothing)) => {
    /** @param {Element | undefined} element */
    const bringIntoView = (element) => {
      if (!(element instanceof HTMLElement) || scrolledTo === now.phase) return;
      if (!kinds.includes(parsePhase(now.phase).kind)) return;
      scrolledTo = now.phase;
      scrollTo(element);
    };
    if (parts.flat().every((part) => part === nothing)) return nothing;
    return html`<section ${ref(bringIntoView)}><h3>${title}</h3>${extra}<div class="matrices">${parts}</div></section>`;
  };
  const layers = range(run.sizes.length - 1).map((i) => [
    String(i + 2),
    `Into layer ${layerNumber(i + 2)}`,
  ]);
  const choose = (/** @type {string} */ text) =>
    inspect({ kind: "neuron", layer: Number(text), unit: 0, column: 0 });
  return html`<div class="sheet-bar">${select("Layer whose matrices are shown", layers, String(layer), choose)}</div>
    ${section(
      ["input", "forward"],
      `Forward, with an example in each ${usesW() ? "column" : "row"}`,
      [
        matrix(now, "source", source, withOnes()),
        likeTheta(now, "theta", (name) => name),
        matrix(now, "z", html`${of("z")} = ${formulas.z}`),
        matrix(now, "a", html`${of("a")} = ${symbol({ base: "g" })}(${of("z")})`),
      ],
    )}
    ${section(["cost", "backward"], "Backward", [
      matrix(now, "y", symbol({ base: "Y" })),
      matrix(now, "returned", formulas.returned, withOnes("struck")),
      matrix(
        now,
        "delta",
        isOutput ? of("δ") : html`${of("δ")} = that ⊙ ${symbol({ base: "g" })}′(${of("z")})`,
      ),
    ])}
    ${section(
      ["accumulate"],
      "Accumulate: a sum of outer products is one matrix product",
      [
        matrix(
          now,
          "running",
          total === 1 ? "The first alone" : `The first ${total}, added up`,
          withOnes(),
        ),
        matrix(now, "accumulated", html`${symbol(matrixInto(layer, "Δ"))} = ${formulas.sum}`, {
          ...withOnes(),
          isWeights: true,
        }),
        usesW()
          ? matrix(now, "accumulated", biasSum, { columns: [0, 1], isWeights: true })
          : nothing,
      ],
      outerProducts(now),
    )}
    ${section(
      ["gradient", "update"],
      `Gradient and update${run.spec.network.biases === "trained" ? "" : ": the biases are not trained"}`,
      [
        likeTheta(now, "gradient", (name) => html`∂${symbol({ base: "J" })}/∂${name}`),
        likeTheta(now, "next", (name) => html`new ${name}`),
      ],
    )}`;
}
