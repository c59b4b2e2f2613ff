/** A class's page. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { counted } from "../common/format.js";
import { call } from "../common/http.js";
import { complain } from "../common/toast.js";
import { checkbox, faultLine, item, menu, segmented, select } from "../common/widgets.js";
import { assignmentsView } from "./assignments.js";
import { cardsView } from "./cards.js";
import { nameField } from "./forms.js";
import { invitation, networkView, reachView } from "./invitation.js";
import { showRemoved } from "./manage.js";
import { openSheet } from "./sheet.js";
import { change, classId, classPath, set, trouble, wall } from "./wall.js";

/** @typedef {import("./wall.js").Wall} Wall */

const CLASS_NOTATIONS = {
  "": "Each chooses a notation",
  wb: "Everyone uses W and b",
  theta: "Everyone uses Θ",
};
const tab = signal("wall");

/** @param {Wall} room */
const rename = ({ name }) =>
  openSheet({
    title: "Rename the class",
    body: () => nameField("Class name", name),
    action: "Rename",
    send: (fields) => change("PATCH", "", fields),
  });

const newCode = () =>
  openSheet({
    title: "Change the code?",
    body: () => html`<p>The old code will stop working. Students who have joined stay in.</p>`,
    action: "Change the code",
    send: () => change("POST", "/code"),
  });

/** @param {Wall} room */
const remove = ({ name }) =>
  openSheet({
    title: `Delete ${name}?`,
    body: () => html`<p>This deletes its students, their work and their marks, and cannot be undone.
      Download the gradebook first if you need it.</p>`,
    action: "Delete for good",
    async send() {
      await call(classPath, { method: "DELETE" });
      location.replace("teach");
    },
  });

/** @param {Wall} room */
const headView = (room) => html`<section class="card room-head">
  <div class="room-name">
    <a class="link" href="teach">← Your classes</a>
    <h2>${room.name}</h2>
  </div>
  <div>
    <p class="aside">${room.locked ? "Locked: nobody new can join" : html`Join at <b>${invitation.value.address}</b>`}</p>
    <b class="join-code ${room.locked ? "locked" : ""}" data-testid="code">${room.code}</b>
  </div>
  ${networkView()}
  <div class="actions">
    <a class="button" href="projector#class=${classId}" target="_blank">Projector</a>
    <a class="button primary" href="./#teach=${classId}" target="_blank">Open my lab</a>
    ${menu(
      "class-menu",
      "Class",
      html`<div class="stack">
        ${item("New code", "The old one stops working", newCode)}
        ${item("Rename the class", "Students see this name", () => rename(room))}
        ${room.removed.length ? item("Removed students", "Bring one back, or erase their work", showRemoved) : nothing}
        ${item("Delete the class", "With all its work and marks", () => remove(room))}
      </div>`,
    )}
  </div>
</section>`;

/** @param {Wall} room */
function controlsView({ students, locked, control }) {
  const online = students.filter((student) => student.online).length;
  const asking = students.filter((student) => student.help).length;
  return html`<div class="actions room-controls">
    ${segmented("Show", { wall: "Wall", assignments: "Assignments" }, tab.value, (chosen) => {
      tab.value = chosen;
    })}
    <p class="aside">${counted(students.length, "student")}, ${online} online</p>
    <p role="status">${asking ? html`<span class="flag is-help">${asking} asking for help</span>` : nothing}</p>
    <span></span>
    ${select("Notation", CLASS_NOTATIONS, control.notation ?? "", (name) => set({ notation: name || null }))}
    ${checkbox("Lock the class", locked, (on) => set({ locked: on }))}
    ${checkbox("Hide names", control.hide_names, (on) => set({ hide_names: on }))}
    <button class="button ${control.paused ? "primary" : ""}" @click=${() => set({ paused: !control.paused })}>
      ${control.paused ? "Resume everyone" : "Pause everyone"}
    </button>
  </div>`;
}

/** What is holding the room's screens, which is easily forgotten. @param {Wall} room */
const holdView = ({ control, question }) => html`
  ${
    control.following
      ? html`<p class="banner"><span>Every screen is following your lab.</span>
          <button class="button" @click=${() => set({ following: false })}>Give back their work</button></p>`
      : nothing
  }
  ${
    control.setup?.locked.length
      ? html`<p class="banner"><span>Your set-up locks some settings. Students cannot open a lesson or a challenge that changes them.</span>
          <button class="button" @click=${() => change("DELETE", "/setup").catch(complain)}>Lift the locks</button></p>`
      : nothing
  }
  ${
    question
      ? html`<p class="banner"><span>A question is on the projector, with ${counted(question.answers.length, "answer")}.
          Reveal or end it in your lab.</span></p>`
      : nothing
  }`;

const shutView = () => html`<main class="door"><section class="card">
  <h2>This class cannot be opened</h2>${faultLine(trouble.value)}
  <p>It may have been deleted. On a new device, open the private link that you kept when you created it.</p>
  <a class="button" href="teach">Your classes</a>
</section></main>`;

export function roomView() {
  const room = wall.value;
  if (!room) return trouble.value ? shutView() : nothing;
  return html`<main class="room">
    ${headView(room)}
    ${trouble.value ? html`<p class="banner error" role="alert">This page is out of date. ${trouble.value}</p>` : nothing}
    ${reachView()}${holdView(room)}${controlsView(room)}
    ${tab.value === "wall" ? cardsView(room) : assignmentsView(room)}
  </main>`;
}
