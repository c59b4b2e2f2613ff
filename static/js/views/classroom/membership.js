/** Whether this page is in a class, and as whom. */

import { effect } from "../../../vendor/signals.js";
import { fragment, reloadOnNewFragment } from "../../common/address.js";
import { loaded } from "../../common/http.js";
import { inTab, student as person, startAsSomeoneElse, wasStudent } from "../../common/person.js";
import { say } from "../../common/toast.js";
import { isStaged } from "../../run/panels.js";
import { classroom, isDismissed, link, socketQuery } from "../../run/socket.js";

const DISMISSED = "This page is no longer in the class.";
const TEACHING = "teaching";

/** A tab that was opened for teaching stays so, whatever its address becomes. */
function readRole() {
  const given = fragment();
  const [watched, student] = given.get("watch")?.split(".") ?? [];
  if (given.has("teach")) inTab.write(TEACHING, given.get("teach") ?? "");
  const taught = watched ?? inTab.read(TEACHING);
  if (taught) socketQuery.set("teach", taught);
  else if (person) socketQuery.set("student", person.id);
  if (student) socketQuery.set("watch", student);
  if (given.has("bare")) isStaged.value = true;
  // The role is fixed when the socket opens.
  reloadOnNewFragment(/^(teach|watch)=/);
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

/** The socket must not open before this has finished. Only those in a class load its views. */
export async function startMembership() {
  readRole();
  if (wasStudent) say({ text: DISMISSED, error: true });
  effect(followMembership);
  if (person || socketQuery.has("teach")) (await loaded(import("./bar.js"))).startClassBar();
}
