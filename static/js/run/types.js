/**
 * The types that are not in the generated models.d.ts: narrower forms of its models, and the parts
 * of a frame that the server builds as plain dictionaries. docs/protocol.md describes those.
 *
 * @import * as models from "../models.js"
 *
 * @typedef {object} ResolvedSpec A spec in which the server has filled in every default.
 * @property {models.Data & {seed: number}} data
 * @property {Required<models.NetworkSpec> & {hidden: number[], output: string}} network
 * @property {models.TrainingSpec & models.Tuning & {loss: string, optimizer: string}} training
 * @property {number} seed
 *
 * @typedef {{snapshot: models.Snapshot} | {spec: models.Spec, edits?: models.Edit[]}} Source
 * @typedef {models.Edit & {progress: number}} TimedEdit An edit with the epoch at which it was made.
 * @typedef {"theta" | "accumulated" | "gradient" | "next_theta"} Matrix
 * @typedef {{q: string, layer?: number, unit?: number | string, column?: number | string, example?: number, memory?: boolean}} Quantity
 * @typedef {{value: number, of?: Quantity | null, exact?: boolean, fold?: number}} Figure
 * @typedef {string | Quantity | Figure | {power: Token[]}} Token
 * @typedef {{phase: string, name: Quantity, symbols: Token[], lines?: Token[][], value?: number, held?: boolean}} Row
 * @typedef {{subject: models.Subject | null, rows?: Row[], layer?: number, tables?: Record<string, number[][]>}} Inspected
 *
 * @typedef {object} Setup
 * @property {ResolvedSpec} spec
 * @property {string[]} unusual the paths of the settings that are not this data's defaults
 * @property {number[]} sizes
 * @property {string[]} activations
 * @property {number} parameters
 * @property {string[]} phases
 * @property {"binary" | "classes" | "regression"} task
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @property {string[]} axes
 * @property {number} examples
 * @property {number} train
 * @property {boolean} standardised
 * @property {string[]} notes
 * @property {number | null} image_side
 *
 * @typedef {object} FieldInfo
 * @property {"odds" | "value" | "neuron"} kind
 * @property {number} low
 * @property {number} unit
 * @property {number[]} range
 * @property {number[]} [units]
 * @property {models.Neuron | null} focus
 *
 * @typedef {object} Header
 * @property {number} step
 * @property {number} epoch
 * @property {string} phase
 * @property {number | null} done
 * @property {boolean} playing
 * @property {boolean} busy
 * @property {boolean} diverged
 * @property {number} progress
 * @property {number} furthest
 * @property {number} furthest_step
 * @property {number} batch_size
 * @property {{row: number | null, in_batch: boolean, loss?: number}} example
 * @property {number} [cost]
 * @property {number[]} [gradient_rms]
 * @property {import("../common/glance.js").Summary} [summary] in a frame that was exported
 * @property {Setup} [setup]
 * @property {models.Tuning} [tuning]
 * @property {TimedEdit[]} [edits]
 * @property {number} [curve_from]
 * @property {{axes: number[], ranges: number[][]}} [plane]
 * @property {FieldInfo} [field]
 * @property {{of: Matrix, first_unit: number}} [pictures]
 * @property {Record<string, string>} [borrowed] the options of the lab that this frame is from, if not this one
 * @property {Inspected} [inspected]
 * @property {models.Line[]} [code]
 * @property {models.Notice[]} [notices]
 * @property {models.LayerHistograms[]} [histograms]
 *
 * @typedef {{data: ArrayLike<number> & Iterable<number>, shape: number[]}} Tensor
 * @typedef {Header & models.Figures & {arrays: Record<string, Tensor | undefined>}} Frame
 */
export {};
