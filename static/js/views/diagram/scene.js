/** What the parts of the diagram share: the layout, and what the edges show. */
import { computed, signal } from "../../../vendor/signals.js";
import { byId, range, sizeOf } from "../../common/dom.js";
import { borrowed, hovered, options, pointed, subject } from "../../run/options.js";
import { isStaged } from "../../run/panels.js";
import { frame, latest, parsePhase, phase, setup } from "../../run/state.js";
import { edgePath, layOut } from "./layout.js";

/**
 * @typedef {import("./layout.js").Column} Column
 * @typedef {import("../../models.js").Subject} Subject
 * @typedef {{from: Column, source: number, to: Column, target: number, path: Path2D}} Edge
 */

/** In rem. On a stage, a heading has no line of controls. */
const [HEADING, BRIEF_HEADING] = [4.1, 2.1];
const size = sizeOf(byId("diagram"));

export const layout = computed(() =>
  setup.value && size.value.width
    ? layOut(setup.value, size.value, isStaged.value ? BRIEF_HEADING : HEADING)
    : null,
);

/** Every weight between two narrow layers. */
export const edges = computed(() => {
  const columns = layout.value?.columns ?? [];
  return columns.slice(1).flatMap((to, index) => {
    const from = columns[index];
    if (from.mode === "grid" || to.mode === "grid") return [];
    return range(to.units * from.units).map((k) => {
      const [target, source] = [Math.floor(k / from.units), k % from.units];
      return { from, source, to, target, path: new Path2D(edgePath(from, source, to, target)) };
    });
  });
});

export const hoveredEdge = signal(/** @type {Edge | null} */ (null));

/** The matrices that edges can show, by their name in a frame. */
export const MATRICES = {
  theta: { noun: "weight", bias: "b", direction: "forward" },
  accumulated: { noun: "Δ", bias: "Δb", direction: "backward" },
  gradient: { noun: "gradient", bias: "∇b", direction: "backward" },
  next_theta: { noun: "new weight", bias: "b", direction: "forward" },
};

/** The last three phases show their own result; otherwise the learner chooses. */
export const shownMatrix = computed(() => {
  /** @type {Record<string, keyof typeof MATRICES>} */
  const own = { accumulate: "accumulated", gradient: "gradient", update: "next_theta" };
  const gradients = options.edges.value === "gradient" && frame.value?.gradient_rms;
  return own[phase.value] ?? (gradients ? "gradient" : "theta");
});

/** The layer whose incoming edges are at work in this phase, and which way values go along them. */
export const flow = computed(() => {
  const { kind, layer } = parsePhase(phase.value);
  if (kind === "forward") return { into: layer, backward: false };
  const isHidden = layer < (setup.value?.sizes.length ?? 0);
  return kind === "backward" && isHidden ? { into: layer + 1, backward: true } : null;
});

/** What the inspector is explaining, whether picked or following the phase. */
export const explained = computed(() => {
  const shown = options.tab.value === "working" ? latest.inspected.value?.inspected?.subject : null;
  const chosen = borrowed.value ? shown : (subject.value ?? shown);
  return chosen && chosen.kind !== "cost" ? chosen : null;
});

/** Picks out the edges that the learner is pointing at or inspecting; null if there are none. */
export const spotlight = computed(() => {
  const edge = hoveredEdge.value;
  if (edge) return (/** @type {Edge} */ other) => other === edge;
  const term = pointed.value?.kind === "weight" ? pointed.value : null;
  const thing =
    hovered.value ?? term ?? (flow.value || borrowed.value ? explained.value : subject.value);
  if (!thing || ("kind" in thing && thing.kind === "cost")) return null;
  const { layer, unit } = thing;
  const column =
    "kind" in thing && thing.kind === "weight" ? /** @type {Subject} */ (thing).column : null;
  const outgoing = column === null && (layer === 1 || parsePhase(phase.value).kind === "backward");
  return (/** @type {Edge} */ { from, source, to, target }) =>
    outgoing
      ? from.layer === layer && source === unit
      : to.layer === layer && target === unit && (column === null || column === source + 1);
});

/** @param {import("../../run/types.js").Frame} now @param {string} matrix @param {Edge} edge */
export function edgeValue(now, matrix, { from, source, target }) {
  return now.arrays[`${matrix}.${from.layer}`]?.data[target * (from.units + 1) + source + 1] ?? 0;
}
