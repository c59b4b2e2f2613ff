/** The network diagram: puts its parts together and finds the edge under the pointer. */
import { effect } from "../../../vendor/signals.js";
import { byId, pointerIn, range, show } from "../../common/dom.js";
import { hovered, inspect } from "../../run/options.js";
import { setup } from "../../run/state.js";
import { startEdges } from "./edges.js";
import { footerView } from "./footer.js";
import { headingsView } from "./headings.js";
import { edgePoint } from "./layout.js";
import { neuronsView } from "./neurons.js";
import { edges, hoveredEdge, layout } from "./scene.js";
import { tableView } from "./table.js";
import { startThumbnails } from "./thumbnails.js";
import { startWideLayers, wideSubjectAt } from "./wide.js";

const REACH = 7;
const SAMPLES = 40;

/** @param {{x: number, y: number}} pointer */
function edgeAt({ x, y }) {
  let [nearest, least] = [/** @type {import("./scene.js").Edge | null} */ (null), REACH];
  for (const edge of edges.value.filter(({ from, to }) => from.right < x && x < to.left)) {
    for (const sample of range(SAMPLES)) {
      const point = edgePoint(edge.from, edge.source, edge.to, edge.target, sample / SAMPLES);
      const distance = Math.hypot(point.x - x, point.y - y);
      if (distance < least) [nearest, least] = [edge, distance];
    }
  }
  return nearest;
}

/** The arrows pick a neuron. Tab does not, so that it can pass on to the phase's working. @param {KeyboardEvent} event */
function moveFocus(event) {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move) return;
  event.preventDefault();
  const neurons = [...byId("neurons").querySelectorAll("button")];
  const index = neurons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const next = neurons.at((index + move) % neurons.length);
  next?.focus();
  next?.click();
}

export function startDiagram() {
  const stage = byId("stage");
  effect(() => {
    stage.style.width = `${layout.value?.width ?? 0}px`;
    hoveredEdge.value = null;
  });
  effect(() => {
    if (setup.value)
      byId("diagram").style.setProperty("--rows", `${Math.max(...setup.value.sizes)}`);
  });
  stage.addEventListener("pointermove", (event) => {
    hoveredEdge.value = hovered.value ? null : edgeAt(pointerIn(event, stage));
    stage.style.cursor =
      hoveredEdge.value || wideSubjectAt(pointerIn(event, stage)) ? "pointer" : "";
  });
  stage.addEventListener("pointerleave", () => {
    hoveredEdge.value = null;
  });
  stage.addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest("button, .heading")) return;
    const point = pointerIn(event, stage);
    const edge = edgeAt(point);
    inspect(
      edge
        ? { kind: "weight", layer: edge.to.layer, unit: edge.target, column: edge.source + 1 }
        : wideSubjectAt(point),
    );
  });
  byId("neurons").addEventListener("keydown", moveFocus);
  startEdges();
  startThumbnails();
  startWideLayers();
  show("headings", headingsView);
  show("neurons", neuronsView);
  show("diagram-table", tableView);
  show("diagram-footer", footerView);
}
