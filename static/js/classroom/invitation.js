/** Where students should go, as an address and a QR code. */
import { html, nothing } from "../../vendor/lit.js";
import { computed, effect, signal } from "../../vendor/signals.js";
import { get } from "../common/http.js";
import { classPath, trouble, wall } from "./wall.js";

export const invitation = signal({ address: "", qr: "", reachable: true });
// Empty while the server is away, so that its return asks again.
const code = computed(() => (trouble.value ? "" : wall.value?.code));

effect(() => {
  if (!code.value) return;
  const asking = new AbortController();
  const query = new URLSearchParams({ page: new URL("class", location.href).href });
  get(`${classPath}/invitation?${query}`, asking.signal).then(
    (reply) => {
      invitation.value = reply;
    },
    // An old QR code would be worse than none.
    () => {
      if (!asking.signal.aborted) invitation.value = { ...invitation.value, qr: "" };
    },
  );
  return () => asking.abort();
});

export const reachView = () =>
  invitation.value.reachable
    ? nothing
    : html`<p class="banner"><span>Only this computer can reach the server. To let the room in, start it
        with <code>--host 0.0.0.0</code>.</span></p>`;
