/** The bar across the top of the lab while it is part of a class. */
import { html, nothing } from "../../../vendor/lit.js";
import { effect } from "../../../vendor/signals.js";
import { singleClicks } from "../../classroom/forms.js";
import { show } from "../../common/dom.js";
import { say } from "../../common/toast.js";
import { FIELDS, valueIn } from "../../run/fields.js";
import { borrowed } from "../../run/options.js";
import { openers } from "../../run/session.js";
import { classroom, socketQuery } from "../../run/socket.js";
import { spec } from "../../run/state.js";
import { startStudent, studentBar, studentDialog } from "./student.js";
import { startTeacher, teacherBar, teacherDialog } from "./teacher.js";

const TEACHING = "backprop-lab teaching";

/** A tab that was opened for teaching stays so, whatever its address becomes. */
function readRole() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [watched, student] = given.get("watch")?.split(".") ?? [];
  if (given.has("teach")) sessionStorage.setItem(TEACHING, given.get("teach") ?? "");
  const taught = watched ?? sessionStorage.getItem(TEACHING);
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

export function startClassroom() {
  readRole();
  openers.teach = () => openers.spec("{}", new URLSearchParams());
  startStudent();
  startTeacher();
  show("class-bar", bar);
  show("class-dialog", () =>
    classroom.value?.role === "teacher" ? teacherDialog() : studentDialog(),
  );
  effect(() => {
    document.body.classList.toggle("borrowed", Boolean(borrowed.value));
  });
  let wasIn = false;
  effect(() => {
    if (wasIn && !classroom.value) {
      sessionStorage.removeItem(TEACHING);
      if (!socketQuery.has("watch")) socketQuery.delete("teach");
      say({ text: "This page is no longer in the class.", error: true });
    }
    wasIn = Boolean(classroom.value);
  });
}
