/** What can be done to a run in My runs, besides opening it. */
import { asJson, call, download } from "../../common/http.js";
import { newId } from "../../common/person.js";
import { held, hold, save } from "../../keeping/keeper.js";
import { pin } from "../../keeping/pins.js";
import { keep, momentOf, remove, rename, titleOf } from "../../keeping/shelf.js";
import { forgetSpot } from "../../keeping/spots.js";
import { outOfLesson } from "../../run/moment.js";
import { changes, request } from "../../run/socket.js";

/** @import {Card} from "../../keeping/shelf.js"; @import {Moment} from "../../run/moment.js" */

/** @param {string} id @param {Card} card @param {Moment} moment @param {string} name */
async function putBack(id, { summary, tag }, moment, name) {
  await keep(id, { moment, summary, tag });
  if (name) await rename(id, name);
}

/** @param {Card} card */
export async function duplicate(card) {
  const name = `${[...titleOf(card)].slice(0, 90).join("")} (copy)`;
  await putBack(newId(), card, await momentOf(card.id), name);
}

/** Gives the function that undoes it. @param {Card} card */
export const deleteRun = (card) =>
  changes.inTurn(async () => {
    if (held.peek()?.id === card.id) await request({ type: "pause" }).then(save);
    const [moment, run] = [await momentOf(card.id), held.peek()];
    await remove(card.id);
    // It stays on screen, and is kept again only if it is worked on again.
    if (run?.id === card.id) hold({ id: newId(), source: run.source }, "untouched");
    forgetSpot(card.id);
    pin(card.id, false);
    return () => putBack(card.id, card, moment, card.name);
  });

/** @param {Card} card */
export async function saveAsFile(card) {
  const { snapshot, view = {} } = await momentOf(card.id);
  const file = await call("api/exports/run", asJson({ snapshot, view: outOfLesson(view) }));
  download(await file.blob(), `${card.name || "run"}.json`);
}
