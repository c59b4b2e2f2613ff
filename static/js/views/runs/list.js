/** The My runs dialog. */

import { html, live, nothing, repeat } from "../../../vendor/lit.js";
import { signal } from "../../../vendor/signals.js";
import { control, dialogById, messageOf, show } from "../../common/dom.js";
import { counted, whole } from "../../common/format.js";
import { boundaryView, curveView } from "../../common/glance.js";
import { loaded } from "../../common/http.js";
import { student } from "../../common/person.js";
import { takeComplaint } from "../../common/toast.js";
import { dialogActions, faultLine, singleClicks, textBox } from "../../common/widgets.js";
import { held, save } from "../../keeping/keeper.js";
import { MOST_PINS, pin, pins } from "../../keeping/pins.js";
import { cards, isRefused, MOST_RUNS, refresh, rename, titleOf } from "../../keeping/shelf.js";
import { openRun } from "../../run/session.js";
import { changes } from "../../run/socket.js";
import { compared, scoreOf } from "../compare/compared.js";
import { deleteRun, duplicate, saveAsFile } from "./actions.js";

/** @import {Card} from "../../keeping/shelf.js" */

const LONGEST_NAME = 100;
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const dialog = dialogById("runs");
const isOpen = signal(false);
const fault = signal("");
/** Each can be put back until the dialog closes, the last one first. */
const deleted = signal(/** @type {{title: string, undo: () => Promise<unknown>}[]} */ ([]));

/** When each run had been saved as it first appeared. @type {Map<string, number>} */
const places = new Map();

/** The newest first, except that a playing run's saves move no row from under the pointer. */
function inOrder() {
  for (const { id, updated } of cards.value) {
    if (!places.has(id)) places.set(id, id === held.peek()?.id ? Date.now() / 1000 : updated);
  }
  return cards.value.toSorted((a, b) => (places.get(b.id) ?? 0) - (places.get(a.id) ?? 0));
}

export function openList() {
  places.clear();
  [isOpen.value, fault.value, deleted.value] = [true, "", []];
  dialog.showModal();
  changes.inTurn(save).then(refresh);
}

/** @param {() => Promise<unknown>} act */
const doing = (act) => async () => {
  fault.value = await act().then(() => "", messageOf);
};

/** @param {Card} card */
function tools(card) {
  const title = titleOf(card);
  const open = async () => {
    if (!(await openRun(card.id))) throw new Error(takeComplaint());
    dialog.close();
  };
  const remove = async () => {
    const undo = await deleteRun(card);
    deleted.value = [...deleted.value, { title, undo }];
  };
  return html`<div class="tools">
    <button class="button" @click=${doing(open)}>Open</button>
    <button class="link" @click=${doing(() => duplicate(card))}>Duplicate</button>
    <button class="link" @click=${doing(() => saveAsFile(card))}>Save as a file</button>
    <button class="link" @click=${doing(remove)}>Delete</button>
  </div>`;
}

/** @param {Card} card */
function row(card) {
  const { id, name, summary, updated } = card;
  const [title, isTicked] = [titleOf(card), pins.value.includes(id)];
  const enter = (/** @type {string} */ text) =>
    doing(() => rename(id, [...text.trim()].slice(0, LONGEST_NAME).join("")))();
  const facts = [
    summary && `Epoch ${whole(summary.epoch)}`,
    summary && (summary.diverged ? "blew up" : scoreOf(summary)),
    (name || summary?.lesson) && summary?.settings,
    WHEN.format(1000 * updated),
  ];
  const thumbnail = summary?.picture
    ? boundaryView(summary.picture)
    : curveView(summary?.curve ?? []);
  return html`<li aria-label=${title} aria-current=${id === held.value?.id} data-run=${id}>
    <input type="checkbox" aria-label="Compare" .checked=${live(isTicked)}
      ?disabled=${!isTicked && compared.value.length >= MOST_PINS}
      @change=${(/** @type {Event} */ event) => pin(id, control(event).checked)} />
    <div class="thumbnail">${thumbnail}</div>
    <div class="about">
      ${textBox("Name", title, enter)}
      <small>${id === held.value?.id ? html`<b>Open now</b> · ` : nothing}${facts.filter(Boolean).join(" · ")}</small>
      ${card.fault ? html`<small class="fault">Not kept: it lasts only until this page closes.</small>` : nothing}
    </div>
    ${tools(card)}
  </li>`;
}

function undoLine() {
  const last = deleted.value.at(-1);
  if (!last) return nothing;
  const undo = async () => {
    deleted.value = deleted.value.slice(0, -1);
    await last.undo();
  };
  return html`<span>Deleted ${last.title}.</span> <button class="link" @click=${doing(undo)}>Undo</button>`;
}

function view() {
  if (!isOpen.value) return nothing;
  const ticked = compared.value.length;
  const compare = async () => {
    (await loaded(import("../compare/dialog.js"))).openComparison();
    dialog.close();
  };
  const where = student ? "on your class's server" : "in this browser";
  const about = isRefused.value
    ? `Runs cannot be stored ${where} just now, so nothing will be kept once this page closes.`
    : `Kept ${where}. Past ${MOST_RUNS} runs, or when space runs out, the oldest that you have not named goes.`;
  return html`<div class="stack" @click=${singleClicks}>
    <h2 tabindex="-1" autofocus>My runs <span class="aside">${counted(cards.value.length, "run")}</span></h2>
    <p class="aside">${about}</p>
    ${cards.value.length ? html`<ul class="runs">${repeat(inOrder(), ({ id }) => id, row)}</ul>` : html`<p class="vacant">Whatever you train, type, draw or load will be here.</p>`}
    <p role="status">${undoLine()}</p>
    ${faultLine(fault.value)}
    ${dialogActions(
      html`<p class="aside">Tick up to ${MOST_PINS} to compare.</p>`,
      html`<button class="button primary" ?disabled=${ticked < 2} @click=${doing(compare)}>Compare${ticked > 1 ? ` ${ticked}` : ""}</button>`,
      "Close",
    )}
  </div>`;
}

show("runs", view);
dialog.addEventListener("close", () => {
  isOpen.value = dialog.open;
});
