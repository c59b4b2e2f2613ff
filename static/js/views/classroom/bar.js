/** The bar across the top of the lab while it is part of a class. */
import { html, nothing } from "../../../vendor/lit.js";
import { effect } from "../../../vendor/signals.js";
import { show } from "../../common/dom.js";
import { inTab, student as person, startAsSomeoneElse, wasStudent } from "../../common/person.js";
import { say } from "../../common/toast.js";
import { singleClicks } from "../../common/widgets.js";
import { FIELDS, valueIn } from "../../run/fields.js";
import { borrowed } from "../../run/options.js";
import { classroom, isDismissed, link, socketQuery } from "../../run/socket.js";
import { spec } from "../../run/state.js";
import { startStudent, studentBar, studentDialog } from "./student.js";
import { startTeacher, teacherBar, teacherDialog } from "./teacher.js";

const DISMISSED = "This page is no longer in the class.";
const TEACHING = "teaching";

/** A tab that was opened for teaching stays so, whatever its address becomes. */
function readRole() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [watched, student] = given.get("watch")?.split(".") ?? [];
  if (given.has("teach")) inTab.write(TEACHING, given.get("teach") ?? "");
  const taught = watched ?? inTab.read(TEACHING);
  if (taught) socketQuery.set("teach", taught);
  if (student) socketQuery.set("watch", student);
  document.body.classList.toggle("bare", given.has("bare"));
  // The role is fixed when the socket opens.
  addEventListener("hashchange", () => /^#(teach|watch)=/.test(location.hash) && location.reload());
}

/** It names the settings that the diagram does not show. @param {import("../../run/socket.js").Classroom} room */
function watcherBar({ id, student }) {
  const now = spec.value;
  const settings = ["optimizer", "rate", "batch", "l2"].map((name) => {
    const [{ label, choices }, value] = [FIELDS[name], now && valueIn(now, name)];
    return now
      ? html`<span class="aside">${label} <b>${choices?.[value] ?? value}</b></span>`
      : nothing;
  });
  return html`<span>Watching <b>${student}</b>. You cannot change their work.</span>
    ${settings}<span class="gap"></span><a class="link" href="teach#class=${id}">The wall</a>`;
}

function bar() {
  const room = classroom.value;
  if (!room) return nothing;
  const content = { student: studentBar, teacher: teacherBar, watcher: watcherBar }[room.role];
  return html`<section class="class-bar" aria-label="Class" @click=${singleClicks}><b class="class-name">${room.name}</b>${content?.(room)}</section>`;
}

function followMembership() {
  if (socketQuery.has("watch")) {
    document.body.classList.toggle("unwatched", isDismissed.value || link.value === "refused");
  } else if (isDismissed.value && socketQuery.has("student")) {
    startAsSomeoneElse();
  } else if (isDismissed.value) {
    inTab.write(TEACHING, null);
    socketQuery.delete("teach");
    say({ text: DISMISSED, error: true });
  } else if (classroom.value?.role === "student" && !person) {
    // Someone has joined in another tab since this page was opened for a visitor.
    location.reload();
  }
}

export function startClassroom() {
  readRole();
  startStudent();
  startTeacher();
  show("class-bar", bar);
  show("class-dialog", () =>
    classroom.value?.role === "teacher" ? teacherDialog() : studentDialog(),
  );
  effect(() => {
    document.body.classList.toggle("borrowed", Boolean(borrowed.value));
  });
  if (wasStudent) say({ text: DISMISSED, error: true });
  effect(followMembership);
}
