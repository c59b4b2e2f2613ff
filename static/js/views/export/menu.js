/** The Export menu. */
import { html, nothing } from "../../../vendor/lit.js";
import { asJson, call, download } from "../../common/http.js";
import { complain } from "../../common/toast.js";
import { item, menu } from "../../common/widgets.js";
import { takeSnapshot, thisMoment } from "../../run/moment.js";
import { plane } from "../../run/state.js";

/** Each is the server's name for it, the file's name, a label and a description. */
const FILES = [
  ["run", "run.json", "Save this run", "One file that opens again in any Backprop Lab."],
  ["npz", "weights.npz", "Weights for NumPy", "Theta1, Theta2, … in an .npz file."],
  ["mat", "weights.mat", "Weights for MATLAB or Octave", "The same in a .mat file."],
  ["numpy", "train_numpy.py", "NumPy script", "Trains on from this step, on its own."],
  ["pytorch", "train_pytorch.py", "PyTorch script", "The same network and data."],
];
const PICTURES = { diagram: "Diagram", loss: "Loss curve", boundary: "Boundary" };

/** @param {string} kind @param {string} name */
async function saveFile(kind, name) {
  const body = kind === "run" ? await thisMoment() : { snapshot: await takeSnapshot() };
  download(await (await call(`api/exports/${kind}`, asJson(body))).blob(), name);
}

/** @param {string} panel @param {string} format */
async function savePicture(panel, format) {
  const { pictureOf } = await import("./pictures.js");
  download(await pictureOf(panel, format), `${panel}.${format}`);
}

export function exportMenu() {
  const pictures = Object.entries(PICTURES).map(([panel, label]) => {
    if (panel === "boundary" && !plane.value) return nothing;
    const buttons = ["SVG", "PNG"].map(
      (format) =>
        html`<button class="button" aria-label="${label} as ${format}" @click=${() => savePicture(panel, format.toLowerCase()).catch(complain)}>${format}</button>`,
    );
    return html`<div class="picture-line"><b>${label}</b>${buttons}</div>`;
  });
  return menu(
    "export",
    "Export",
    html`<div class="stack">
    ${FILES.map(([kind, name, label, about]) => item(label, about, () => saveFile(kind, name).catch(complain)))}
    ${item("Worked solution…", "This step's arithmetic, to print or paste as LaTeX.", () => import("./solution.js").then(({ openSolution }) => openSolution()).catch(complain))}
    ${pictures}
  </div>`,
  );
}
