/** Has the server read a file of weights, and tells what it turned out to be. */
import { messageOf } from "../../common/dom.js";
import { upload } from "../../common/http.js";
import { Refusal } from "../../common/refusal.js";

/**
 * @typedef {{theta: number[][][], naming: string, orientation: string, layers: string[], unused: string[]}} Reading
 * @typedef {{readings: Reading[], refusal: string, code: string, holdsNone: boolean}} Found
 *   There are two readings where the matrices fit either way round, and none if it was refused.
 */

export const ORIENTATIONS = {
  units_by_inputs: "A row for each unit, as in PyTorch",
  inputs_by_units: "A row for each input, as in Keras",
};

/** From the inputs to the outputs. @param {Reading} reading */
export const sizesOf = ({ theta }) => [theta[0][0].length - 1, ...theta.map((m) => m.length)];

/** @param {File} file @returns {Promise<Reading[]>} */
async function readingsOf(file) {
  const path = "api/imports/weights";
  try {
    return [await upload(path, file)];
  } catch (error) {
    if (!(error instanceof Refusal && error.detail.startsWith("orientation: "))) throw error;
    const ways = Object.keys(ORIENTATIONS);
    return Promise.all(ways.map((way) => upload(`${path}?orientation=${way}`, file)));
  }
}

/** @param {File} file @returns {Promise<Found>} */
export async function findWeights(file) {
  try {
    return { readings: await readingsOf(file), refusal: "", code: "", holdsNone: false };
  } catch (error) {
    const [refusal, code = ""] = messageOf(error).split(/\n(?=import .*$)/);
    return { readings: [], refusal, code, holdsNone: refusal.startsWith("no weights were found") };
  }
}
