/** The pinned runs, drawn by the server as they were last saved. */
import { computed, effect, signal } from "../../../vendor/signals.js";
import { messageOf } from "../../common/dom.js";
import { percent, significant } from "../../common/format.js";
import { asJson, call } from "../../common/http.js";
import { held } from "../../keeping/keeper.js";
import { pins } from "../../keeping/pins.js";
import { cardOf, momentOf, titleOf } from "../../keeping/shelf.js";
import { curveAfter, fieldAfter, planeOf } from "../../run/state.js";
import { decode } from "../../run/wire.js";
import { paintRegions } from "../boundary/regions.js";

/**
 * @import {Field, Plane} from "../../run/state.js"
 * @import {Frame, Setup} from "../../run/types.js"
 * @typedef {{now: Frame, curve: number[][], field: Field | null, plane: Plane | null, setup: Setup}} Drawn
 * @typedef {ReturnType<typeof portray>} Portrait
 */

/** @param {Drawn} run */
export function portray(run, canvas = document.createElement("canvas")) {
  const { now, curve, field, plane, setup } = run;
  const picture = plane?.axes.length === 2 && field ? canvas : null;
  const here = [now.progress, now.train_loss, now.test_loss ?? 0, now.penalty];
  return {
    ...run,
    curve: [...curve.filter(([epoch]) => epoch < now.progress), here],
    course: { start: setup.spec, edits: (now.edits ?? []).filter(({ step }) => step <= now.step) },
    picture,
    regions: picture && field && paintRegions(picture, field, setup.task !== "regression"),
  };
}

/** @param {{test_accuracy: number | null, train_accuracy: number | null, train_loss: number | null}} figures */
export function scoreOf({ test_accuracy: test, train_accuracy: train, train_loss: loss }) {
  if (test !== null) return `test ${percent(test)}`;
  return train === null ? `loss ${significant(loss ?? 0)}` : `train ${percent(train)}`;
}

/** @param {import("../../run/moment.js").Moment} moment */
export async function frameOf({ snapshot, view }) {
  const response = await call(
    "api/exports/frame",
    asJson({ snapshot, view: { axes: view?.axes } }),
  );
  return decode(await response.arrayBuffer());
}

/** @param {string} id */
async function draw(id) {
  const now = await frameOf(await momentOf(id));
  const [curve, field, setup] = [curveAfter(now, []), fieldAfter(now, null), now.setup];
  return portray({ now, curve, field, plane: planeOf(now), setup: /** @type {Setup} */ (setup) });
}

/** By id: when the run was saved, and its portrait or why there is none. */
const drawings = signal(
  /** @type {Record<string, {updated: number, portrait?: Portrait, fault?: string}>} */ ({}),
);
/** While this is false, the run on screen is drawn live and needs no portrait. */
export const needsEvery = signal(false);

/** Each keeps the letter and the colour of its place. */
export const compared = computed(() =>
  pins.value
    .flatMap((id) => cardOf(id) ?? [])
    .map((card, index) => ({
      id: card.id,
      title: titleOf(card),
      letter: "ABCDEF"[index],
      colour: `class-${[2, 3, 0, 1, 4, 5][index]}`,
      ...drawings.value[card.id],
    })),
);

export function keepDrawing() {
  effect(() => {
    const old = drawings.peek();
    const next = Object.fromEntries(pins.value.flatMap((id) => (old[id] ? [[id, old[id]]] : [])));
    for (const id of pins.value) {
      const updated = cardOf(id)?.updated;
      const isLive = id === held.value?.id && !needsEvery.value;
      if (!updated || isLive || old[id]?.updated === updated) continue;
      next[id] = { ...old[id], updated };
      /** @param {{portrait?: Portrait, fault?: string}} outcome */
      const show = (outcome) => {
        if (drawings.peek()[id]?.updated === updated)
          drawings.value = { ...drawings.peek(), [id]: { updated, ...outcome } };
      };
      draw(id).then(
        (portrait) => show({ portrait }),
        (error) => show({ fault: messageOf(error) }),
      );
    }
    drawings.value = next;
  });
}
