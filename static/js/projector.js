/** What the room sees: how to join, the answers to a question, or one lab. */
import { html, keyed, nothing } from "../vendor/lit.js";
import { computed, effect } from "../vendor/signals.js";
import { classLinks, loadClasses } from "./classroom/classes.js";
import { invitation, reachView } from "./classroom/invitation.js";
import { spreadView } from "./classroom/spread.js";
import { classId, trouble, wall, watchWall } from "./classroom/wall.js";
import { reloadOnNewFragment } from "./common/address.js";
import { show } from "./common/dom.js";
import { counted } from "./common/format.js";
import { faultLine } from "./common/widgets.js";

/** @typedef {import("./classroom/wall.js").Wall} Wall */

/** @param {Wall} room */
function welcomeView({ name, code, locked, students }) {
  const { address, qr } = invitation.value;
  const joined = html`<p class="joined">${counted(students.length, "student")} joined</p>`;
  if (locked)
    return html`<div class="welcome"><div><h1>${name}</h1><p>This class is locked.</p>${joined}</div></div>`;
  return html`<div class="welcome">
    <div>
      <h1>${name}</h1>
      <p>Go to</p><b class="address">${address}</b>
      <p>and enter the code</p><b class="join-code" data-testid="code">${code}</b>
      ${joined}
    </div>
    ${qr ? html`<img src=${qr} alt="A QR code for joining this class" />` : nothing}
  </div>${reachView()}`;
}

/** A line that still lets latecomers in. @param {Wall} room @param {string} title */
const strip = ({ code, locked }, title) => html`<header>
  <h1>${title}</h1>
  ${locked ? nothing : html`<p>Join at <b>${invitation.value.address}</b> with <b class="join-code">${code}</b></p>`}
</header>`;

/** @param {string} screen @param {string} title */
const labView = (screen, title) =>
  keyed(screen, html`<iframe title=${title} src="./#watch=${classId}.${screen}&bare=1"></iframe>`);

/** @param {Wall} room */
function screenView(room) {
  const { question, control, students } = room;
  if (question) {
    return html`${strip(room, room.name)}
      <div class="asking"><h2>${question.prompt}</h2>${spreadView(question)}</div>`;
  }
  if (control.projected === classId) return labView(classId, "Your lab");
  const shown = students.find(({ id }) => id === control.projected);
  if (!shown) return welcomeView(room);
  const title = `${control.hide_names ? "A student" : shown.name}'s lab`;
  return html`${strip(room, title)}${labView(shown.id, title)}`;
}

function chooserView() {
  const links = classLinks("projector");
  return html`<div class="door"><section class="card">
    <h2>Put a class on the projector</h2>${faultLine(trouble.value)}
    ${links.length ? html`<div class="stack">${links}</div>` : html`<p>This browser has no class open. Open your class's private link here first, or start a class.</p>`}
    <a class="button" href="teach">Your classes</a>
  </section></div>`;
}

const isWithoutClass = computed(() => !wall.value);

show("screen", () => {
  if (wall.value) return html`${screenView(wall.value)}${faultLine(trouble.value)}`;
  return trouble.value || !classId ? chooserView() : nothing;
});
// A class that has gone must leave the list too.
effect(() => {
  if (isWithoutClass.value) loadClasses();
});
if (classId) watchWall();
reloadOnNewFragment();
