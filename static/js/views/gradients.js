/** How large each layer's gradient is. */
import { html, nothing } from "../../vendor/lit.js";
import { range, show } from "../common/dom.js";
import { significant } from "../common/format.js";
import { matrixInto, symbol } from "../run/notation.js";
import { calm, setup } from "../run/state.js";

function bars() {
  if (!setup.value || !calm.edges.value) return nothing;
  const sizes = calm.edges.value.gradient_rms;
  const most = Math.max(...(sizes ?? [])) || 1;
  return range(setup.value.sizes.length - 1).map(
    (index) => html`<div class="bar">
      <span class="matrix-name">${symbol(matrixInto(index + 2))}</span>
      <span class="track"><i .style=${`width: ${sizes ? (100 * sizes[index]) / most : 0}%`}></i></span>
      <span data-testid="gradient-size">${sizes ? significant(sizes[index], 2) : "not yet"}</span>
    </div>`,
  );
}

export const startGradients = () => show("gradient-bars", bars);
