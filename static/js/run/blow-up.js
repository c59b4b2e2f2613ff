/**
 * Whether a loss has grown past saving. The numbers may take many more steps to overflow.
 * @param {number} loss @param {number} start the loss at the run's start
 */
export const hasBlownUp = (loss, start) => loss > 1000 * Math.max(1, start);
