/** The list of lessons. */
import { html, render } from "../vendor/lit.js";
import { byId, messageOf } from "./common/dom.js";
import { get } from "./common/http.js";
import { progressOf } from "./common/progress.js";
import { faultLine } from "./common/widgets.js";

/** @param {{id: string, title: string, summary: string, steps: number}} lesson @param {number} index */
function card({ id, title, summary, steps }, index) {
  const { furthest, done } = progressOf(id);
  const state = done
    ? "Finished"
    : furthest
      ? `${furthest} of ${steps} steps done`
      : `${steps} steps`;
  return html`<li><a class="card ${done ? "done" : ""}" href="./#lesson=${encodeURIComponent(id)}">
    <span class="number" aria-hidden="true">${index + 1}</span>
    <h3>${title}</h3><p>${summary}</p><span class="aside">${state}</span>
  </a></li>`;
}

render(
  await get("api/lessons").then(
    (lessons) => html`<ol>${lessons.map(card)}</ol>`,
    (error) => faultLine(messageOf(error)),
  ),
  byId("lessons"),
);
