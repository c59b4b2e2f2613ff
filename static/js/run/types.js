/**
 * What the server sends; docs/protocol.md describes it.
 *
 * @typedef {Record<string, any>} Section
 * @typedef {{data?: Section, network?: Section, training?: Section, seed?: number}} Spec
 * @typedef {Required<Spec>} ResolvedSpec
 * @typedef {{spec: ResolvedSpec, edits: Omit<Edit, "progress">[], step: number, furthest: number, state: string, history: string}} Snapshot
 * @typedef {{snapshot: Snapshot} | {spec: Spec, edits?: Snapshot["edits"]}} Source
 * @typedef {{learning_rate: number, batch_size: number | "full", l2: number, l1: number}} Tuning
 * @typedef {"theta" | "accumulated" | "gradient" | "next_theta"} Matrix
 * @typedef {{layer: number, unit: number}} Neuron The input is layer 1; units count from 0.
 * @typedef {{kind: "neuron" | "weight" | "cost", layer: number, unit: number, column: number}} Subject
 * @typedef {{q: string, layer?: number, unit?: number | string, column?: number | string, example?: number}} Quantity
 * @typedef {{value: number, of?: Quantity | null, exact?: boolean, fold?: number}} Figure
 * @typedef {string | Quantity | Figure | {power: Token[]}} Token
 * @typedef {{phase: string, name: Quantity, symbols: Token[], lines?: Token[][], value?: number, held?: boolean}} Row
 * @typedef {{subject: Subject | null, rows?: Row[], layer?: number, tables?: Record<string, number[][]>}} Inspected
 * @typedef {{kind: string, title: string, text: string, layers: number[], neurons: number[][]}} Notice
 * @typedef {{counts: number[], low: number, high: number}} Histogram
 * @typedef {{matrix: number, row: number, column: number}} Place All count from 0.
 * @typedef {Partial<Tuning> & {weights?: (Place & {value: number})[]}} Change
 * @typedef {Change & {step: number, progress: number}} Edit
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
 * @property {Neuron | null} focus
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
 * @property {number} train_loss
 * @property {number | null} test_loss
 * @property {number} penalty
 * @property {number | null} train_accuracy
 * @property {number | null} test_accuracy
 * @property {{row: number | null, in_batch: boolean, loss?: number}} example
 * @property {number} [cost]
 * @property {number[]} [gradient_rms]
 * @property {import("../common/glance.js").Summary} [summary] in a frame that was exported
 * @property {Setup} [setup]
 * @property {Tuning} [tuning]
 * @property {Edit[]} [edits]
 * @property {number} [curve_from]
 * @property {{axes: number[], ranges: number[][]}} [plane]
 * @property {FieldInfo} [field]
 * @property {{of: Matrix, first_unit: number}} [pictures]
 * @property {Record<string, string>} [borrowed] the options of the lab that this frame is from, if not this one
 * @property {Inspected} [inspected]
 * @property {{text: string, phase: string | null}[]} [code]
 * @property {Notice[]} [notices]
 * @property {{activations: Histogram, gradient: Histogram}[]} [histograms]
 *
 * @typedef {{data: ArrayLike<number> & Iterable<number>, shape: number[]}} Tensor
 * @typedef {Header & {arrays: Record<string, Tensor | undefined>}} Frame
 */
export {};
