/** A dialog for typing in the examples and weights of a problem set on paper. */
import { html, live, nothing } from "../../vendor/lit.js";
import { signal } from "../../vendor/signals.js";
import { control, dialogById, messageOf, show } from "../common/dom.js";
import { readMatrix, writeMatrix } from "../common/matrix-text.js";
import { takeComplaint } from "../common/toast.js";
import { dialogActions, faultLine } from "../common/widgets.js";
import { matrixInto, symbol, usesW } from "../run/notation.js";
import { latestSpec, restart } from "../run/session.js";
import { exactTheta, frame } from "../run/state.js";

/** @typedef {{weights: string, biases: string}} LayerText */

const dialog = dialogById("homework");
const form = signal({ x: "", y: "", layers: /** @type {LayerText[]} */ ([]) });
const fault = signal("");

/** Starts from the run on screen: its examples if they were typed, or else the one followed. */
export function openHomework() {
  const [now, { data }] = [frame.value, latestSpec()];
  const theta = now && exactTheta(now);
  const typed = Boolean(data?.x);
  /** @param {Iterable<number> | undefined} row */
  const tidy = (row) =>
    Array.from(row ?? [], (value) => (typed ? value : Number(value.toFixed(2))));
  const layers = (theta ?? [[], []]).map((matrix) => ({
    weights: writeMatrix(matrix.map((row) => tidy(row.slice(Number(usesW()))))),
    biases: writeMatrix([tidy(matrix.map(([bias]) => bias))]),
  }));
  const [x, y] = [
    data?.x ?? [tidy(now?.arrays["a.1"]?.data)],
    data?.y ?? [tidy(now?.arrays.y?.data)],
  ];
  form.value = { x: theta ? writeMatrix(x) : "", y: theta ? writeMatrix(y) : "", layers };
  fault.value = "";
  dialog.showModal();
}

/** @param {string} name @param {string} text */
function read(name, text) {
  try {
    return readMatrix(text);
  } catch (error) {
    throw new Error(`${name}: ${messageOf(error)}`);
  }
}

/** @param {LayerText} layer @param {number} index @param {number} sources */
function readLayer({ weights, biases }, index, sources) {
  const name = `${usesW() ? "W" : "Θ"}${index + 1}`;
  const matrix = read(name, weights);
  const columns = sources + Number(!usesW());
  if (matrix[0].length !== columns) {
    const layout = `${usesW() ? "" : "the bias, then "}a weight for each of its ${sources} inputs`;
    throw new Error(`${name}: a row needs ${columns} numbers (${layout}), not ${matrix[0].length}`);
  }
  if (!usesW()) return matrix;
  const column = read(`b${index + 1}`, biases).flat();
  if (column.length !== matrix.length) {
    throw new Error(
      `b${index + 1}: it needs a number for each of the ${matrix.length} rows of ${name}`,
    );
  }
  return matrix.map((row, unit) => [column[unit], ...row]);
}

function typedSpec() {
  const [x, targets] = [read("Inputs", form.value.x), read("Targets", form.value.y)];
  // One line of targets for several examples is a column that was written across.
  const y = targets.length === 1 && x.length > 1 ? targets[0].map((value) => [value]) : targets;
  /** @type {number[][][]} */
  const theta = [];
  for (const [index, layer] of form.value.layers.entries()) {
    theta.push(readLayer(layer, index, theta.at(-1)?.length ?? x[0].length));
  }
  const { network = {}, training = {} } = latestSpec();
  const sameDepth = network.hidden?.length === theta.length - 1;
  const activation = sameDepth ? network.activation : [network.activation].flat()[0];
  const fits = y.flat().every((value) => value >= 0 && value <= 1) && network.output !== "softmax";
  const keeps = fits || (training.loss !== "log" && network.output !== "softmax");
  const hasBias = theta.some((matrix) => matrix.some(([bias]) => bias));
  const biases = network.biases === "none" && hasBias ? "trained" : network.biases;
  return {
    data: { x, y },
    network: { activation, biases, theta, output: keeps ? network.output : undefined },
    training: { ...training, batch_size: "full", loss: keeps ? training.loss : undefined },
  };
}

/** @param {Event} event */
async function submit(event) {
  event.preventDefault();
  try {
    if (await restart(typedSpec(), "Opened your problem.")) dialog.close();
    else fault.value = takeComplaint();
  } catch (error) {
    fault.value = messageOf(error);
  }
}

/** @template {string} K @param {unknown} label @param {string} name @param {Record<K, string>} holder @param {K} key */
function box(label, name, holder, key) {
  const keep = (/** @type {Event} */ event) => {
    holder[key] = control(event).value;
  };
  return html`<label><span>${label}</span><textarea aria-label=${name} rows="4" wrap="off" spellcheck="false" .value=${live(holder[key])} @input=${keep}></textarea></label>`;
}

function view() {
  const { layers } = form.value;
  const resize = (/** @type {LayerText[]} */ next) => () => {
    form.value = { ...form.value, layers: next };
  };
  return html`<form class="stack" @submit=${submit}>
    <h2>Type in a problem</h2>
    <p class="aside">Type or paste numbers, one row a line. Set the activation, loss and learning rate on the page.</p>
    <div class="pair">
      ${box("Inputs: a row for each example", "Inputs", form.value, "x")}
      ${box("Targets: a row for each example", "Targets", form.value, "y")}
      ${layers.map((layer, index) => [
        box(
          html`${symbol(matrixInto(index + 2))}: a row for each neuron${usesW() ? "" : ", bias first"}`,
          `Matrix ${index + 1}`,
          layer,
          "weights",
        ),
        usesW()
          ? box(symbol(matrixInto(index + 2, "b")), `Biases ${index + 1}`, layer, "biases")
          : nothing,
      ])}
    </div>
    ${faultLine(fault.value)}
    ${dialogActions(
      html`<button type="button" class="link" @click=${resize([...layers, { weights: "", biases: "" }])}>Add a layer</button>
        ${layers.length > 1 ? html`<button type="button" class="link" @click=${resize(layers.slice(0, -1))}>Remove the last</button>` : nothing}`,
      html`<button class="button primary">Open</button>`,
    )}
  </form>`;
}

show("homework", view);
