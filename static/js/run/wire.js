/** Reads a binary frame. */

/** @type {Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => import("./types.js").Tensor["data"]>} */
const TYPES = {
  f8: Float64Array,
  f4: Float32Array,
  u4: Uint32Array,
  u2: Uint16Array,
  u1: Uint8Array,
  i1: Int8Array,
};

/** @param {ArrayBuffer} buffer @returns {import("./types.js").Frame} */
export function decode(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  /** @type {[string, [string, number, ...number[]]][]} */
  const arrays = Object.entries(frame.arrays);
  for (const [name, [type, offset, ...shape]] of arrays) {
    const count = shape.reduce((product, size) => product * size, 1);
    frame.arrays[name] = { data: new TYPES[type](buffer, 4 + length + offset, count), shape };
  }
  return frame;
}

/** @param {import("./types.js").Tensor} matrix @param {number} row @param {number} column */
export const entry = (matrix, row, column) => matrix.data[row * matrix.shape[1] + column];

/** @param {import("./types.js").Tensor} matrix */
export function rowsOf({ data, shape: [rows, columns] }) {
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => data[row * columns + column]),
  );
}

/** @param {Iterable<number>} values */
export function largest(values) {
  let most = 0;
  for (const value of values) most = Math.max(most, Math.abs(value));
  return most;
}
