/** The lines over a plane: a boundary's outlines, or with one input, the fitted curves. */
import { html, nothing, svg } from "../../../vendor/lit.js";
import { scale } from "../../common/chart.js";
import { CLASS_COLOURS } from "../../common/colours.js";
import { planesOf } from "./surface.js";

/** @param {import("../../run/state.js").Field} shown @param {import("../../common/chart.js").Span} upward @param {import("../../run/types.js").Setup | null} run */
export function curvesView(shown, upward, run) {
  const y = scale(upward, 100, 0);
  const [low, high] = run?.task === "regression" || shown.kind === "neuron" ? shown.range : [0, 1];
  const lines = planesOf(shown).map((values, k) => {
    const heights = Array.from(values, (v) => (shown.kind === "odds" ? Math.tanh(v / 2) : v));
    const path = heights.map(
      (v, i) => `${(100 * (i + 0.5)) / values.length},${y.at(low + ((high - low) * (v + 1)) / 2)}`,
    );
    const style =
      shown.levels.shape[0] > 1 ? `class-${(shown.units?.[k] ?? 0) % CLASS_COLOURS}` : "";
    return svg`<polyline class="fit ${style}" points=${path.join(" ")} />`;
  });
  return html`<svg viewBox="0 0 100 100">${lines}</svg>`;
}

/** @param {import("./regions.js").Regions} regions */
export function outlinesView({ side: cells, outlines }, hard = false) {
  const filled = hard && outlines.length > 0;
  // An outline also runs along the plane's edge, where the style sheet clips it.
  return html`<svg class=${filled ? "hard" : ""} viewBox="0 0 ${cells} ${cells}">
    ${filled ? svg`<rect class="class-0" width=${cells} height=${cells} />` : nothing}
    ${outlines.map(({ path, colour }) => svg`<path class="outline class-${colour}" d=${path} />`)}
  </svg>`;
}
