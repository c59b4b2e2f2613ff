/** The Working tab: each number as a formula, the formula with numbers, and the result. */
import { html, nothing, ref } from "../../../vendor/lit.js";
import { batch } from "../../../vendor/signals.js";
import { typedNumber } from "../../common/typed-number.js";
import { textBox } from "../../common/widgets.js";
import { entering } from "../../run/entering.js";
import { symbol } from "../../run/notation.js";
import { follow, inspect, lessonOnShow, offered, pointed, unfolded } from "../../run/options.js";
import { edit, refusals } from "../../run/session.js";
import { phase, setup } from "../../run/state.js";
import { seek } from "../../run/transport.js";
import { phaseName, WILL_NOT_ADD_UP } from "../narration.js";
import { figureText, meaningOf, namesOf, originOf, printed } from "./quantities.js";
import { room, scrollTo } from "./room.js";

/**
 * @import {Subject} from "../../models.js"
 * @import {Figure, Quantity, Row, Token} from "../../run/types.js"
 */

const BACKWARD = ["delta", "slope", "share", "accumulated", "gradient"];

/** @param {Quantity} q */
export const nameView = (q) =>
  namesOf(q).map((name) =>
    name.sup || name.sub || name.base.length === 1 ? symbol(name) : name.base,
  );

/** A symbol or number that explains itself and, where it can, leads to its own working. @param {Quantity | null | undefined} q @param {unknown} content */
function term(q, content, isStop = true) {
  if (!q) return content;
  const origin = originOf(q);
  if (!origin && q.example === undefined)
    return html`<span data-tip=${meaningOf(q)}>${content}</span>`;
  const go = () =>
    batch(() => {
      if (q.example !== undefined) follow(q.example);
      if (origin) inspect(origin);
    });
  const light = (/** @type {Event} */ event) => {
    pointed.value = ["pointerenter", "focus"].includes(event.type) ? origin : null;
  };
  return html`<button class="term ${BACKWARD.includes(q.q) ? "backward" : "forward"}" data-tip=${meaningOf(q)} tabindex=${isStop ? nothing : -1}
    @click=${go} @pointerenter=${light} @pointerleave=${light} @focus=${light} @blur=${light}>${content}</button>`;
}

/**
 * A number is bracketed where its minus sign could be misread: after an operator, or under an
 * exponent, which in 5e−4² would seem to square the 4.
 * @param {Figure} figure @param {boolean} leads whether it starts a line or a bracket @param {boolean} isRaised
 */
function figureView(figure, leads, isRaised) {
  const plain = figureText(figure);
  const needsBrackets = isRaised ? /[−e]/.test(plain) : figure.value < 0 && !leads;
  const text = needsBrackets ? `(${plain})` : plain;
  if (!figure.fold) return term(figure.of, text);
  const unfold = () => {
    unfolded.value = true;
  };
  return html`<button class="term fold" data-more="from ${figure.fold} more" data-tip="The sum of the ${figure.fold} smaller terms. Click to see them all." @click=${unfold}>${text}</button>`;
}

/** @param {Token[]} tokens @returns {unknown[]} */
function tokensView(tokens) {
  /** @param {number} index */
  const isPower = (index) => typeof tokens[index] === "object" && "power" in tokens[index];
  const views = tokens.map((token, index) => {
    if (typeof token === "string") return token.replaceAll(" · ", "\u00a0·\u00a0");
    if ("power" in token) return html`<sup>${tokensView(token.power)}</sup>`;
    if ("q" in token)
      return term(
        token,
        [nameView(token), html`<span class="hidden-text">${meaningOf(token)}</span>`],
        false,
      );
    const before = tokens[index - 1] ?? "(";
    return figureView(
      token,
      typeof before === "string" && before.endsWith("("),
      isPower(index + 1),
    );
  });
  // A line must not break between a number and its exponent.
  return views.map((view, index) => {
    if (isPower(index + 1)) return html`<span class="unbroken">${view}${views[index + 1]}</span>`;
    return index && isPower(index) ? nothing : view;
  });
}

/** A line of numbers in pieces, so that it wraps at a plus sign and not within a product. @param {Token[]} tokens */
function lineView(tokens) {
  const views = tokensView(tokens);
  const starts = [...tokens.keys()].filter((index) => !index || tokens[index] === " + ");
  return starts.map(
    (start, i) =>
      html`<span class="addend">${start ? "" : "= "}${views.slice(start, starts[i + 1])}</span>`,
  );
}

/** @param {Row} row @param {Subject} thing */
function weightBox({ value = 0 }, { layer, unit, column }) {
  void refusals.value;
  const enter = entering("Weight", (text) =>
    edit({ weights: [{ matrix: layer - 2, row: unit, column, value: typedNumber(text) }] }),
  );
  return html`${textBox("Value of this weight", printed(value), enter)} <small>Type a value to change it.</small>`;
}

/** @param {Row} row */
function result({ value, held, phase: needed }) {
  if (value === undefined) {
    const reveal = html`<button class="link" @click=${() => seek({ phase: needed })}>Go to ${phaseName(needed).title.toLowerCase()}</button>`;
    return html`? ${offered("step") ? reveal : nothing}`;
  }
  return html`<b data-testid="result">${printed(value)}</b>${held ? html` <small>This bias is not trained.</small>` : nothing}`;
}

/** What was on show when a row was last brought into view. */
let scrolledTo = "";

/** @param {Row} row @param {Subject} thing @param {string | null} place what is on show, if this row should be in view */
function rowView(row, thing, place) {
  /** @param {Element | undefined} element */
  const bringIntoView = (element) => {
    if (!(element instanceof HTMLElement) || !place || scrolledTo === place) return;
    scrolledTo = place;
    scrollTo(element);
  };
  const isTyped =
    row.name.q === "theta" &&
    offered("weights") &&
    (thing.column || setup.value?.spec.network.biases !== "none");
  return html`<div class=${row.phase === phase.value ? "current" : ""} ${ref(bringIntoView)}>${equationView(row, isTyped ? weightBox(row, thing) : result(row))}</div>`;
}

/** @param {Row} row @param {unknown} [ending] */
export const equationView = (row, ending = result(row)) =>
  html`<div class="equation" data-quantity=${row.name.q}>
    <span class="name" data-tip=${meaningOf(row.name)}>${nameView(row.name)}</span>
    <div>
      ${row.symbols.length ? html`<span class="part">= ${tokensView(row.symbols)}</span>` : nothing}
      ${row.lines?.map((line) => html`<span class="part" data-testid="numbers">${lineView(line)}</span> `)}
      <span class="part">= ${ending}</span>
    </div>
  </div>`;

/** Of the formulas that have no numbers yet, a lesson shows only the one that it has come to. @param {Row[]} rows */
function metSoFar(rows) {
  const phases = setup.value?.phases ?? [];
  const reach = phases.indexOf(lessonOnShow.value.lesson_reach);
  if (reach < 0) return rows;
  const next = rows.find((row) => row.value === undefined);
  const isMet = next && (phases.indexOf(next.phase) <= reach || next === rows[0]);
  return rows.filter((row) => row.value !== undefined || (isMet && row === next));
}

/** @param {Row[]} all @param {Subject} thing */
export function workingView(all, thing) {
  const rows = metSoFar(all);
  const first = rows.find((row) => row.phase === phase.value) ?? rows[0];
  const warning = setup.value?.spec.training.mistakes
    ? html`<p class="fault">${WILL_NOT_ADD_UP}</p>`
    : nothing;
  // Rows move when their numbers arrive, and when they wrap at another width.
  const known = rows.filter((row) => row.value !== undefined).length;
  const place = JSON.stringify([thing, phase.value, known, room.value]);
  return [rows.map((row) => rowView(row, thing, row === first ? place : null)), warning];
}
