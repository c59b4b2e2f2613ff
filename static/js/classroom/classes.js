/** This browser's classes, and making a new one. */
import { html, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { asJson, call, get, post } from "../common/http.js";
import { complain } from "../common/toast.js";
import { copyBox, faultLine } from "../common/widgets.js";
import { fault, field, nameField, submitting } from "./forms.js";

/** @typedef {{id: string, name: string}} Listed */

const teacher = signal({ signed_in: false, classes: /** @type {Listed[]} */ ([]) });
const created = signal(/** @type {Listed & {key: string} | null} */ (null));

export const loadClasses = () =>
  get("api/teacher").then((reply) => {
    teacher.value = reply;
  }, complain);

const signIn = submitting(async ({ key }) => {
  await call("api/teacher/sign-in", asJson({ key: key.trim().replace(/^.*key=/, "") }));
  await loadClasses();
});

const create = submitting(async ({ name }) => {
  created.value = await post("api/classes", { name });
  document.querySelector("input")?.select();
});

const signInView = () => html`<form class="card" @submit=${signIn}>
  <h2>Teach a class</h2>
  <p>To start a class you need the teacher key, which the server printed when it first started.</p>
  ${field("Teacher key", html`<input name="key" type="password" required autocomplete="current-password" />`)}
  <button class="button primary">Sign in</button>${faultLine(fault.value)}
  <p class="aside">Lost it? Run <code>backprop-lab teacher-key</code> on the server for a new one.</p>
</form>`;

const createView = () => html`<form class="card" @submit=${create}>
  <h2>Start a class</h2>
  <p>Students join with a short code, and you see every network as it learns.</p>
  ${nameField("Class name")}
  <button class="button primary">Create class</button>${faultLine(fault.value)}
</form>`;

/** @param {Listed & {key: string}} room */
const linkView = ({ id, name, key }) => html`<section class="card">
  <h2>${name} is ready</h2>
  <p>Keep this private link: it opens the class in another browser, and <b>is shown only now</b>.
    Whoever has it can run the class, so keep it off the projector.</p>
  ${copyBox("Private link", new URL(`teach#class=${id}&key=${key}`, location.href).href)}
  <a class="button primary" href="teach#class=${id}">Open the class</a>
</section>`;

/** A link to that page for each of this browser's classes. @param {string} page */
export const classLinks = (page) =>
  teacher.value.classes.map(
    ({ id, name }) => html`<a class="item" href="${page}#class=${id}"><b>${name}</b></a>`,
  );

const listView = () => html`<section class="card">
  <h2>Your classes</h2>
  <div class="stack">${classLinks("teach")}</div>
</section>`;

export function classesView() {
  if (created.value) return html`<main class="door">${linkView(created.value)}</main>`;
  const { signed_in, classes } = teacher.value;
  return html`<main class="door">
    ${classes.length ? listView() : nothing}${signed_in ? createView() : signInView()}
    <p class="aside">Are you a student? <a href="class">Join a class</a></p>
  </main>`;
}
