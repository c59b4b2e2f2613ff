/** The Export menu. */
import { html, nothing } from "../../../vendor/lit.js";
import { asJson, call, download, loaded } from "../../common/http.js";
import { complain } from "../../common/toast.js";
import { item, menu } from "../../common/widgets.js";
import { takeSnapshot, thisMoment } from "../../run/moment.js";
import { ownNotation } from "../../run/notation.js";
import { shownPanels } from "../../run/panels.js";
import { plane } from "../../run/state.js";

/** Each is the server's name for it, the file's name, a label and a description. */
const FILES = [
  ["run", "run.json", "Save this run", "One file that opens again in any Backprop Lab."],
  ["npz", "weights.npz", "Weights for NumPy", "Each layer's arrays, in an .npz file."],
  ["mat", "weights.mat", "Weights for MATLAB or Octave", "The same in a .mat file."],
  ["numpy", "train_numpy.py", "NumPy script", "Trains on from this step, on its own."],
  ["pytorch", "train_pytorch.py", "PyTorch script", "The same network and data."],
];
const PICTURES = { diagram: "Diagram", loss: "Loss curve", boundary: "Boundary" };

/** @param {string} kind @param {string} name */
async function saveFile(kind, name) {
  const body =
    kind === "run"
      ? await thisMoment()
      : { snapshot: await takeSnapshot(), notation: ownNotation.value };
  download(await (await call(`api/exports/${kind}`, asJson(body))).blob(), name);
}

/** @param {string} panel @param {string} format */
async function savePicture(panel, format) {
  const { pictureOf } = await loaded(import("./pictures.js"));
  download(await pictureOf(panel, format), `${panel}.${format}`);
}

export function exportMenu() {
  const pictures = Object.entries(PICTURES).map(([panel, label]) => {
    const isShown = shownPanels.value.includes(panel === "diagram" ? "network" : panel);
    if (!isShown || (panel === "boundary" && !plane.value)) return nothing;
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
    ${FILES.map(([kind, name, label, about]) => item(label, about, () => saveFile(kind, name)))}
    ${item("Worked solution…", "This step's arithmetic, to print or paste as LaTeX.", () =>
      loaded(import("./solution.js")).then(({ openSolution }) => openSolution()),
    )}
    ${pictures}
    <a class="item" href="docs"><b>The API</b><small>Train, trace and check from a script.</small></a>
  </div>`,
  );
}
