/** What is shown beside the run on screen: the pinned runs, or the correct one if it has a mistake. */

import { html, nothing } from "../../../vendor/lit.js";
import { computed } from "../../../vendor/signals.js";
import { show } from "../../common/dom.js";
import { loaded } from "../../common/http.js";
import { newId } from "../../common/person.js";
import { complain } from "../../common/toast.js";
import { held, hold, isKept, save } from "../../keeping/keeper.js";
import { pin, pins, setPins } from "../../keeping/pins.js";
import { differences } from "../../run/differences.js";
import { borrowed } from "../../run/options.js";
import { isStaged, isUnfolded } from "../../run/panels.js";
import { changes } from "../../run/socket.js";
import { edits, plane, setup, twin } from "../../run/state.js";
import { compared, keepDrawing, portray, scoreOf } from "./compared.js";

const twinPicture = document.createElement("canvas");

/** The one that was pinned last comes last. */
export const beside = computed(() => {
  if (twin.value && setup.value) {
    const run = { ...twin.value, plane: plane.value, setup: setup.value };
    return [{ colour: "class-2", ...portray(run, twinPicture) }];
  }
  const others = borrowed.value ? [] : compared.value.filter(({ id }) => id !== held.value?.id);
  return others.flatMap(({ portrait, colour }) => (portrait ? [{ colour, ...portrait }] : []));
});

/** Puts the run on screen in My runs, whatever it holds, and ticks it. */
async function tickThisRun() {
  const run = held.peek();
  if (!run) return;
  isKept.value = true;
  pin(run.id, true);
  await save();
}

/** The pinned run stays as it is now, so the person goes on with a copy. */
const pinThisRun = () =>
  changes.inTurn(() => {
    const run = held.peek();
    void tickThisRun();
    if (run) hold({ id: newId(), from: run.id, source: run.source }, "untouched");
  });

async function openComparison() {
  // A copy that has not been changed yet would only repeat its pinned run.
  if (isKept.peek() || !pins.peek().includes(held.peek()?.from ?? ""))
    await changes.inTurn(tickThisRun);
  (await loaded(import("./dialog.js"))).openComparison();
}

function summary() {
  const other = beside.value.at(-1);
  if (!setup.value || !other) return nothing;
  const title = twin.value ? "The correct run:" : `Pinned at epoch ${other.now.epoch},`;
  const changed = twin.value
    ? "The same start, without the mistake."
    : differences(other.course, { start: setup.value.spec, edits: edits.value }).join("; ") ||
      "Now change one thing, and play.";
  // With no test examples, the loss tells two runs apart better than their accuracy does.
  const score = scoreOf({ ...other.now, train_accuracy: null });
  const more = beside.value.length - 1;
  const tools = html`<button class="link" @click=${() => openComparison().catch(complain)}>Compare</button>
    <button class="link" @click=${() => setPins([])}>${more ? `Unpin all ${more + 1}` : "Clear"}</button>`;
  return html`<div class="pinned ${other.colour}">
    ${other.picture ?? nothing}
    <p><b><i class="key"></i>${title} ${score}</b>
      <span data-testid="difference" data-tip=${changed}>${changed}</span>
      ${twin.value || isStaged.value ? nothing : tools}</p>
  </div>`;
}

function toggle() {
  const run = held.value;
  if (!isUnfolded("pin") || twin.value || !run) return nothing;
  const id = pins.value.find((each) => each === (isKept.value ? run.id : (run.from ?? run.id)));
  return html`<button class="link" data-tip="Keep this run's curve and boundary, to compare with the next"
    @click=${() => (id ? pin(id, false) : pinThisRun())}>${id ? "Unpin" : "Pin to compare"}</button>`;
}

export function startComparing() {
  keepDrawing();
  show("pin", toggle);
  show("pinned", summary);
}
