/** Where students should go, as an address and a QR code. */
import { html, nothing } from "../../vendor/lit.js";
import { computed, effect, signal } from "../../vendor/signals.js";
import { get } from "../common/http.js";
import { inBrowser } from "../common/person.js";
import { select } from "../common/widgets.js";
import { classPath, trouble, wall } from "./wall.js";

const CHOSEN = "students' host";
const POLL_MS = 5000;

export const invitation = signal({
  address: "",
  qr: "",
  reachable: true,
  host: "",
  choices: /** @type {Record<string, string>} */ ({}),
});
// The choice is about this machine's networks, so it holds for all its classes and all its tabs.
const chosen = signal(inBrowser.read(CHOSEN) ?? "");
addEventListener("storage", () => {
  chosen.value = inBrowser.read(CHOSEN) ?? "";
});
// Empty while the server is away, so that its return asks again.
const code = computed(() => (trouble.value ? "" : wall.value?.code));

effect(() => {
  if (!code.value) return;
  const asking = new AbortController();
  const page = new URL("class", location.href).href;
  const query = new URLSearchParams({ page, chosen: chosen.value });
  let isAnswered = false;
  const ask = () =>
    get(`${classPath}/invitation?${query}`, asking.signal).then(
      (reply) => {
        [invitation.value, isAnswered] = [reply, true];
      },
      // The QR code of an old join code or address would be worse than none.
      () => {
        if (isAnswered || asking.signal.aborted) return;
        invitation.value = { ...invitation.value, qr: "" };
      },
    );
  ask();
  // The server's computer may join or leave a network at any time, and nothing announces that.
  const timer = setInterval(ask, POLL_MS);
  return () => {
    clearInterval(timer);
    asking.abort();
  };
});

/** @param {string} host */
function choose(host) {
  inBrowser.write(CHOSEN, host);
  chosen.value = host;
}

/** Only the teacher can know which of this computer's networks the room is on. */
export function networkView() {
  const { host, choices } = invitation.value;
  const options = Object.entries(choices).map(([each, adapter]) => [each, `${adapter}: ${each}`]);
  if (!options.length) return nothing;
  const label = "Students' network";
  return html`<label class="room-network"><span class="aside">${label}</span>
    ${select(label, options, chosen.value in choices ? chosen.value : host, choose)}</label>`;
}

export const reachView = () =>
  invitation.value.reachable
    ? nothing
    : html`<p class="banner"><span>Only this computer can reach the server. To let the room in, connect
        it to the room's network and start the server with <code>--host 0.0.0.0</code>.</span></p>`;
