// Generated from the server's models by `make types`. The browser never loads this file.

export type AnyModel =
  | Command
  | Diagnosis
  | Figures
  | LayerHistograms
  | Limits
  | Line
  | Notice
  | Place
  | Preset
  | Rules
  | Tuning;
export type Command = Open | Play | Pause | Move | Seek | EditRun | Look | Ask;

export interface Open {
  id?: number | null;
  type: "open";
  spec?: Spec | null;
  /**
   * With `spec`: changes that are made as the run reaches their steps.
   *
   * @maxItems 1000
   */
  edits?: Edit[];
  snapshot?: Snapshot | null;
  view?: View;
}
export interface Spec {
  data?: Data;
  network?: NetworkSpec;
  training?: TrainingSpec;
  /**
   * Fixes the starting weights and the shuffling.
   */
  seed?: number;
}
export interface Data {
  /**
   * The id of a table that was uploaded.
   */
  upload?: string;
  /**
   * The name of the column to predict.
   */
  target?: string | null;
  features?: string[] | null;
  task?: ("classes" | "regression") | null;
  test_fraction?: number | null;
  /**
   * Fixes the points and the split.
   */
  seed?: number;
  /**
   * A row for each example.
   *
   * @minItems 1
   */
  x?: number[][];
  /**
   * A row for each example, with a column for each output.
   *
   * @minItems 1
   */
  y?: number[][];
  standardise?: boolean;
  /**
   * Whether `standardise` reaches a linear output's targets when all lie between 0 and 1.
   * It does, unless this is false.
   */
  scale_fractions?: boolean | null;
  shuffle?: boolean;
  builtin?: string;
  /**
   * How many examples, test ones included. A real table gives at most the rows that it has.
   */
  size?: number | null;
  /**
   * The standard deviation of the jitter, as a share of half the data's range.
   */
  noise?: number;
}
export interface NetworkSpec {
  /**
   * The units of each hidden layer: [4, 4], or what `theta` implies.
   */
  hidden?: number[] | null;
  /**
   * One name, or one for each hidden layer.
   */
  activation?: string | string[];
  output?: string | null;
  init?: string;
  init_scale?: number;
  biases?: "trained" | "frozen" | "none";
  /**
   * Starting weights: a matrix for each layer, with the bias in column 0.
   */
  theta?: number[][][] | null;
}
export interface TrainingSpec {
  loss?: string | null;
  reduction?: "mean" | "sum";
  optimizer?: string;
  learning_rate?: number | null;
  batch_size?: (number | "full") | null;
  l2?: number;
  l1?: number;
  precision?: "float64" | "float32";
  /**
   * Mistakes to make on purpose in the backward pass.
   *
   * @maxItems 2
   */
  mistakes?: string[];
}
export interface Edit {
  learning_rate?: number | null;
  batch_size?: (number | "full") | null;
  l2?: number | null;
  l1?: number | null;
  /**
   * @maxItems 1000
   */
  weights?: Weight[];
  /**
   * The change is in force from this step's forward pass on.
   */
  step: number;
}
export interface Weight {
  matrix: number;
  row: number;
  column: number;
  value: number;
}
export interface Snapshot {
  version: 1;
  spec: Spec;
  /**
   * @maxItems 1000
   */
  edits: Edit[];
  step: number;
  phase: string;
  /**
   * The furthest step that the run had reached.
   */
  furthest: number;
  /**
   * Whether `furthest` is the last finite step.
   */
  diverged: boolean;
  /**
   * Θ, then the optimiser's memory: little-endian floats of the run's precision, in base64.
   */
  state: string;
  /**
   * Rows of step, epoch, training loss, test loss and penalty: float64, likewise.
   */
  history: string;
}
/**
 * What the client is looking at. None of it changes the run.
 */
export interface View {
  /**
   * The example to follow; None follows the first of each batch.
   */
  example?: number | null;
  axes?: number[] | null;
  /**
   * The neuron whose response takes the boundary's place.
   */
  focus?: Neuron | null;
  /**
   * What the pictures of wide layers show.
   */
  edges?: "theta" | "gradient";
  /**
   * Followed in place of `example`.
   */
  drawing?: Drawing | null;
  /**
   * The inspector's open tab. With none, frames have neither the inspector nor notices.
   */
  panel?: ("working" | "matrices" | "code" | "check" | "health") | null;
  /**
   * What is inspected; None follows the phase.
   */
  subject?: Subject | null;
  unfold?: boolean;
  /**
   * How many outer products the matrices' running total of Δ has.
   */
  added?: number;
  language?: "numpy" | "octave" | "javascript";
  notation?: "theta" | "wb";
  /**
   * The page's own options, passed on to whoever watches or resumes it.
   */
  page?: {
    [k: string]: string;
  };
  visible?: boolean;
}
export interface Neuron {
  /**
   * The input is layer 1.
   */
  layer: number;
  /**
   * Counted from 0.
   */
  unit: number;
}
/**
 * A digit drawn by hand, in any units, with y downwards.
 */
export interface Drawing {
  /**
   * @minItems 1
   * @maxItems 12
   */
  strokes: number[][][];
  /**
   * The class that it is meant to be; None takes the network's word for it.
   */
  label: number | null;
}
/**
 * A neuron; or, with `column`, the bias (0) or a weight that feeds it; or the cost.
 */
export interface Subject {
  kind: "neuron" | "weight" | "cost";
  layer: number;
  unit: number;
  column: number;
}
export interface Play {
  id?: number | null;
  type: "play";
  epochs_per_second?: number | null;
  /**
   * Slow motion; it takes the place of `epochs_per_second`.
   */
  phases_per_second?: number | null;
  until_epoch?: number | null;
}
export interface Pause {
  id?: number | null;
  type: "pause";
}
export interface Move {
  id?: number | null;
  type: "step" | "back";
  unit?: "phase" | "batch" | "epoch";
}
export interface Seek {
  id?: number | null;
  type: "seek";
  step?: number | null;
  epoch?: number | null;
  phase?: string;
}
export interface EditRun {
  id?: number | null;
  type: "edit";
  change: Change;
}
export interface Change {
  learning_rate?: number | null;
  batch_size?: (number | "full") | null;
  l2?: number | null;
  l1?: number | null;
  /**
   * @maxItems 1000
   */
  weights?: Weight[];
}
export interface Look {
  id?: number | null;
  type: "view";
  view: View;
}
/**
 * For the run as it stands, or for the work that a student should come back to.
 */
export interface Ask {
  id?: number | null;
  type: "snapshot" | "own";
  /**
   * Whether a snapshot comes with what a list shows of its run.
   */
  summary?: boolean;
  /**
   * False leaves the snapshot's spec out. It is the one in `setup`, and may hold many weights.
   */
  spec?: boolean;
  /**
   * The id under which a student's page is about to store that snapshot.
   */
  kept_as?: string | null;
}
export interface Diagnosis {
  verdict: "correct" | "mistake" | "unknown" | "ambiguous";
  mistakes: Explanation[];
  hidden: string[];
  hidden_reasons: HiddenMistake[];
  layout: string;
  /**
   * The layout in which its formulas are written.
   */
  notation: "columns" | "rows" | "torch" | "theta";
  notes: string[];
  unknown: UnknownMistake | null;
  expected: number[][][];
  given: number[][][];
  transposed: number[];
  pasted: PastedArray[] | null;
  spec: Spec;
}
export interface Explanation {
  /**
   * Those of its parts that a run can have switched on.
   */
  ids: string[];
  parts: MistakePart[];
  /**
   * The parts of the computation that it blames.
   */
  pieces: string[];
  /**
   * The numbers of the matrices whose lines are wrong, from 1.
   */
  layers: number[];
  /**
   * If there are any, the gradient is right for those.
   */
  conventions: OtherConvention[];
  entries: [number, number, number][];
  phase: string;
  layout: string;
}
export interface MistakePart {
  id: string;
  label: string;
  does: string;
  should: string;
  /**
   * The line or lines of code that give the learner's numbers, if they were found.
   */
  yours?: string | null;
  /**
   * The same lines as they should be.
   */
  right?: string | null;
}
export interface OtherConvention {
  id:
    | "sum"
    | "mean_over_outputs"
    | "half_lambda"
    | "lambda"
    | "lambda_over_m"
    | "update"
    | "new_weights";
  words: string;
}
export interface HiddenMistake {
  id: string;
  label: string;
  reason: "case" | "digits";
}
export interface UnknownMistake {
  last_right_layer: number | null;
  first_wrong_layer: number | null;
  factor: number | null;
  only_bias: boolean;
  entries: [number, number, number][];
  /**
   * The first mistake is in one of these.
   */
  pieces: string[];
  print_next: string[];
  text: string;
}
export interface PastedArray {
  name: string | null;
  matrix: number | null;
  rows: number[][];
}
/**
 * None where there are no test examples, or no classes.
 */
export interface Figures {
  train_loss: number;
  test_loss: number | null;
  penalty: number;
  train_accuracy: number | null;
  test_accuracy: number | null;
}
export interface LayerHistograms {
  activations: Histogram;
  gradient: Histogram;
}
/**
 * Equal bins from `low` to `high`, which is always the greater.
 */
export interface Histogram {
  counts: number[];
  low: number;
  high: number;
}
export interface Limits {
  /**
   * hidden layers
   */
  max_hidden_layers: number;
  /**
   * units in a layer
   */
  max_units: number;
  /**
   * parameters
   */
  max_parameters: number;
  /**
   * examples
   */
  max_examples: number;
  /**
   * parameters × examples
   */
  max_work: number;
  /**
   * units × batch size
   */
  max_batch_values: number;
  /**
   * numbers in one reply
   */
  max_reply_values: number;
  /**
   * inputs and outputs × rows of a table
   */
  max_table_values: number;
  /**
   * bytes in an upload
   */
  max_upload_bytes: number;
}
export interface Line {
  text: string;
  phase: string | null;
}
export interface Notice {
  kind: string;
  title: string;
  text: string;
  layers: number[];
  neurons: [number, number][];
}
/**
 * An entry of `theta`, counted from 0. Column 0 is the bias.
 */
export interface Place {
  matrix: number;
  row: number;
  column: number;
}
export interface Preset {
  label: string;
  about: string;
  spec: {
    [k: string]: unknown;
  };
  group: string;
  options: {
    [k: string]: string;
  };
}
/**
 * How settings bear on the run and on each other. A setting is named by its path in a spec.
 */
export interface Rules {
  /**
   * The settings that can change in the middle of a run. Any other starts it over.
   */
  tunable: string[];
  /**
   * Each of these settings returns to its default when one in its list changes.
   */
  depends_on: {
    [k: string]: string[];
  };
  /**
   * The losses that need targets between 0 and 1, and one of `probability_outputs`.
   */
  probability_losses: string[];
  probability_outputs: string[];
  /**
   * The outputs that need more than one unit.
   */
  joint_outputs: string[];
}
/**
 * The settings that may change in the middle of a run.
 */
export interface Tuning {
  learning_rate: number;
  batch_size: number | "full";
  l2: number;
  l1: number;
}
