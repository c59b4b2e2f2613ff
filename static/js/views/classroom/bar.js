/** The bar across the top of the lab while it is part of a class. */
import { html, nothing } from "../../../vendor/lit.js";
import { effect } from "../../../vendor/signals.js";
import { show } from "../../common/dom.js";
import { singleClicks } from "../../common/widgets.js";
import { FIELDS, valueIn } from "../../run/fields.js";
import { borrowed } from "../../run/options.js";
import { classroom } from "../../run/socket.js";
import { spec } from "../../run/state.js";
import { startStudent, studentBar, studentDialog } from "./student.js";
import { startTeacher, teacherBar, teacherDialog } from "./teacher.js";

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

export function startClassBar() {
  startStudent();
  startTeacher();
  show("class-bar", bar);
  show("class-dialog", () =>
    classroom.value?.role === "teacher" ? teacherDialog() : studentDialog(),
  );
  effect(() => {
    document.body.classList.toggle("borrowed", Boolean(borrowed.value));
  });
}
