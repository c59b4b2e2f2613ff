/** The page on which a student joins a class. */
import { html } from "../vendor/lit.js";
import { signal } from "../vendor/signals.js";
import { fault, field, nameField, submitting } from "./classroom/forms.js";
import { reloadOnNewFragment, takeFromFragment } from "./common/address.js";
import { byId, show } from "./common/dom.js";
import { asJson, call, get } from "./common/http.js";
import { startAsSomeoneElse } from "./common/person.js";
import { faultLine } from "./common/widgets.js";

const LAB = "./#class";
const invited = takeFromFragment("code") ?? "";
const place = await get("api/class").catch(() => null);
const reconnecting = signal(false);

const enter = submitting(async ({ code, name }) => {
  const action = reconnecting.value ? "claim" : "join";
  await call(`api/class/${action}`, asJson({ code: code.replace(/[\s-]/g, ""), name }));
  location.assign(LAB);
});

const leave = submitting(async () => {
  await call("api/class/leave", asJson({}));
  startAsSomeoneElse();
});

function swap() {
  reconnecting.value = !reconnecting.value;
  fault.value = "";
  byId("code").focus();
}

/** @param {string} label */
const codeField = (label, value = "") =>
  field(
    label,
    html`<input id="code" class="join-code" name="code" required value=${value}
      autocomplete="off" autocapitalize="characters" spellcheck="false" />`,
  );

const joinView = () => html`<h2>Join your class</h2>
  <p>The code is on your teacher's screen. You need no account.</p>
  ${codeField("Class code", invited)}${nameField("Your name")}
  <button class="button primary">Join</button>`;

const reconnectView = () => html`<h2>Get your work back</h2>
  <p>Ask your teacher for a reconnect code. It moves your place in the class to this device.</p>
  ${codeField("Reconnect code")}
  <button class="button primary">Reconnect</button>`;

const placeView = () => html`<form class="card" @submit=${leave}>
  <h2>You are in ${place.class}</h2>
  <p>You joined as <b>${place.name}</b>.</p>
  <a class="button primary" href=${LAB}>Go to my lab</a>
  <button class="button">Leave this class</button>
  <p class="aside">If you leave, you will need a reconnect code from your teacher to get your work back.</p>
  ${faultLine(fault.value)}
</form>`;

const formView = () => html`<form class="card" @submit=${enter}>
  ${reconnecting.value ? reconnectView() : joinView()}${faultLine(fault.value)}
  <button type="button" class="link" @click=${swap}>
    ${reconnecting.value ? "Join with a class code" : "I have a reconnect code"}
  </button>
</form>`;

show(
  "door",
  () => html`${place ? placeView() : formView()}
    <p class="aside">Are you the teacher? <a href="teach">Start or open a class</a></p>`,
);
document.querySelectorAll("input")[invited ? 1 : 0]?.focus();
reloadOnNewFragment();
