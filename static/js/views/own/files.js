/** Takes a file that is chosen, dropped or pasted, and opens it as whatever it is. */
import { messageOf } from "../../common/dom.js";
import { upload } from "../../common/http.js";
import { complain } from "../../common/toast.js";
import { catalogue } from "../../run/catalogue.js";
import { offered } from "../../run/options.js";
import { openMoment } from "../../run/session.js";

/** @param {File} file */
async function openFile(file) {
  const most = catalogue.limits.max_upload_bytes;
  try {
    if (/\.json$/i.test(file.name)) {
      return await openMoment(await upload("api/imports/run", file), `Opened ${file.name}.`);
    }
    if (file.size > most)
      throw new Error(`it is past this server's limit of ${Math.floor(most / 1e6)} MB`);
    if (/\.(npz|mat)$/i.test(file.name)) {
      // The same formats hold weights or data, and the table's preview explains what is neither.
      const weights = await upload("api/imports/weights", file).catch(() => null);
      if (weights) return (await import("./weights.js")).askAboutWeights(file.name, weights.theta);
    }
    return await (await import("./upload.js")).previewTable(file);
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
