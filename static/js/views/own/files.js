/** Takes a file that is chosen, dropped or pasted, and opens it as whatever it is. */
import { messageOf } from "../../common/dom.js";
import { loaded, upload } from "../../common/http.js";
import { complain } from "../../common/toast.js";
import { catalogue } from "../../run/catalogue.js";
import { offered } from "../../run/options.js";
import { openMoment } from "../../run/session.js";
import { slides } from "../present/menu.js";

const WEIGHTS_OR_TABLE = /\.(npz|mat)$/i;
/** Of these only safetensors is read. The server says how to convert the rest. */
const MODEL = /\.(safetensors|pt|pth|pth\.tar|ckpt|bin|pkl|pickle|joblib|h5|hdf5|keras)$/i;

/** @param {File} file */
async function openFile(file) {
  const most = catalogue.limits.max_upload_bytes;
  try {
    if (/\.json$/i.test(file.name)) {
      // Its format is the first thing that such a file says.
      if ((await file.slice(0, 100).text()).includes("backprop-lab slides"))
        return await (await slides()).openDeckFile(file);
      return await openMoment(await upload("api/imports/run", file), `Opened ${file.name}.`);
    }
    if (file.size > most)
      throw new Error(`it is past this server's limit of ${Math.floor(most / 1e6)} MB`);
    const { previewTable } = await loaded(import("./upload.js"));
    const mayBeEither = WEIGHTS_OR_TABLE.test(file.name);
    if (!mayBeEither && !MODEL.test(file.name)) return await previewTable(file);
    const { openWeights } = await loaded(import("./weights.js"));
    return await openWeights(file, mayBeEither ? () => previewTable(file) : null);
  } catch (error) {
    return complain(`${file.name} cannot be opened: ${messageOf(error)}`);
  }
}

export function chooseFile() {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => input.files?.[0] && openFile(input.files[0]);
  input.click();
}

export function startFiles() {
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    if (offered("data")) openFile(file);
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (/** @type {Element} */ (target).closest?.("input, textarea") || !offered("data")) return;
    // A spreadsheet puts a picture of the cells on the clipboard too, so the text comes first.
    const text = clipboardData?.getData("text/plain") ?? "";
    const file = text.trim().includes("\n")
      ? new File([text], "Pasted table")
      : clipboardData?.files[0];
    if (file) openFile(file);
  });
}
