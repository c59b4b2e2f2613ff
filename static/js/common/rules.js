/** Applies the server's rules between settings, for any page that it has written them into. */

/** @param {import("../models.js").Rules} rules @param {string} loss @param {string} output */
export const lossSuitsOutput = (rules, loss, output) =>
  !rules.probability_losses.includes(loss) || rules.probability_outputs.includes(output);
