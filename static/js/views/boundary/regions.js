/** Colours the plane by the network's output, and finds the boundary on it. */
import { CLASS_COLOURS, palette, picture, shade } from "../../common/colours.js";
import { leads, outline, surfaceOf } from "./surface.js";

/**
 * @typedef {{side: number, outlines: {path: string, colour: number}[]}} Regions
 */

/**
 * Paints `canvas` with the soft picture, and returns the outline of each class's region.
 * @param {HTMLCanvasElement} canvas @param {import("../../run/state.js").Field} field
 * @param {boolean} classifies @returns {Regions}
 */
export function paintRegions(canvas, field, classifies) {
  const { side, planes } = surfaceOf(field);
  const { washRamp, classRamps } = palette.value;
  // tanh(v/2) is 2a − 1 for log-odds v, so the colour follows the output itself.
  const strength = field.kind === "odds" ? (/** @type {number} */ v) => Math.tanh(v / 2) : Number;
  if (planes.length === 1) {
    picture(side, side, (i) => shade(washRamp, strength(planes[0][i])), canvas);
    const outlined = classifies && field.kind !== "neuron";
    return { side, outlines: outlined ? [{ path: outline(planes[0], side), colour: 1 }] : [] };
  }
  const ahead = leads(planes);
  const colours = (field.units ?? []).map((unit) => unit % CLASS_COLOURS);
  const pixelAt = (/** @type {number} */ i) => {
    let k = 0;
    while (k < ahead.length - 1 && ahead[k][i] < 0) k++;
    return shade(classRamps[colours[k]], strength(ahead[k][i] / 2));
  };
  picture(side, side, pixelAt, canvas);
  return {
    side,
    outlines: ahead.map((lead, k) => ({ path: outline(lead, side), colour: colours[k] })),
  };
}
