/** Traces what is on screen into SVG shapes and text. */
import { frame } from "../../run/state.js";
import { marks, SHAPES } from "../boundary/points.js";
import { edgeStrokes } from "../diagram/edges.js";
import { edgePath } from "../diagram/layout.js";
import { layout } from "../diagram/scene.js";

const CONTROLS = ".tool, .link, .check, .hint, .hidden-text, #flow, option";
const PAINT = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linejoin",
  "opacity",
  "font-size",
  "text-anchor",
  "dominant-baseline",
];

/** @param {string} tag @param {Record<string, unknown>} attributes @param {(Node | string)[]} children */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Slide programs know rgb(), but not the color() that mixed colours are computed as. @param {string} colour */
const plainColour = (colour) =>
  colour.replace(
    /color\(srgb (\S+) (\S+) ([^\s)]+)[^)]*\)/,
    (_, ...parts) => `rgb(${parts.slice(0, 3).map((part) => Math.round(255 * part))})`,
  );

/** Canvases whose content is redrawn as shapes, so that it stays sharp. @type {Record<string, (width: number) => Element[]>} */
const VECTORS = {
  edges: () =>
    (frame.value ? edgeStrokes(frame.value, layout.value?.rem ?? 0) : []).map(
      ({ edge, colour, width, dash }) =>
        shape("path", {
          d: edgePath(edge.from, edge.source, edge.to, edge.target),
          fill: "none",
          stroke: colour,
          "stroke-width": width,
          "stroke-dasharray": dash.join(" ") || "none",
        }),
    ),
  points: (side) =>
    marks(side).map(({ x, y, size, shape: kind, fill, stroke, width }) =>
      shape("path", {
        d: SHAPES[kind],
        transform: `matrix(${size} 0 0 ${size} ${x} ${y})`,
        fill,
        stroke,
        "stroke-width": width,
      }),
    ),
};

/** A copy of an inline SVG that no longer needs the style sheet. @param {Element} element @returns {Element} */
function standalone(element) {
  const copy = /** @type {Element} */ (element.cloneNode());
  const style = getComputedStyle(element);
  for (const name of PAINT) copy.setAttribute(name, plainColour(style.getPropertyValue(name)));
  if (style.vectorEffect === "non-scaling-stroke" && element instanceof SVGGraphicsElement) {
    const zoom = element.getScreenCTM()?.a ?? 1;
    for (const name of ["stroke-width", "stroke-dasharray"]) {
      copy.setAttribute(
        name,
        style.getPropertyValue(name).replace(/[\d.]+/g, (size) => String(Number(size) / zoom)),
      );
    }
  }
  const children = [...element.children].filter((child) => !child.matches(CONTROLS));
  copy.append(
    ...(element.matches("text") ? [element.textContent ?? ""] : children.map(standalone)),
  );
  return copy;
}

/** @param {string} text @param {DOMRect} box @param {CSSStyleDeclaration} style */
function lettering(text, box, style) {
  const halo = Number.parseFloat(style.webkitTextStrokeWidth);
  const outline = halo
    ? {
        stroke: plainColour(style.webkitTextStrokeColor),
        "stroke-width": halo,
        "paint-order": "stroke",
        "stroke-linejoin": "round",
      }
    : {};
  const place = {
    x: box.x + box.width / 2,
    y: box.y + box.height / 2,
    "text-anchor": "middle",
    "dominant-baseline": "central",
  };
  const font = {
    "font-family": style.fontFamily,
    "font-size": style.fontSize,
    "font-weight": style.fontWeight,
  };
  const italic =
    style.textTransform === "math-auto" && text.length === 1 ? { "font-style": "italic" } : {};
  return shape(
    "text",
    { ...place, ...font, ...italic, ...outline, fill: plainColour(style.color) },
    text,
  );
}

/** A text node, a line at a time. @param {Text} node @param {CSSStyleDeclaration} style */
function lines(node, style) {
  const span = document.createRange();
  /** @type {{start: number, end: number, top: number}[]} */
  const found = [];
  for (const { index, 0: word } of node.data.matchAll(/\S+/g)) {
    span.setStart(node, index);
    span.setEnd(node, index + word.length);
    const [{ top }, last] = [span.getBoundingClientRect(), found.at(-1)];
    if (last?.top === top) last.end = index + word.length;
    else found.push({ start: index, end: index + word.length, top });
  }
  return found.map(({ start, end }) => {
    span.setStart(node, start);
    span.setEnd(node, end);
    return lettering(span.toString(), span.getBoundingClientRect(), style);
  });
}

/** An element's background, outline or key line. @param {Element} element @param {CSSStyleDeclaration} style */
function backdrop(element, style) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const border = Number.parseFloat(style.borderTopWidth);
  if (element.matches(".key")) {
    const dashes = style.borderTopStyle === "solid" ? "none" : "4 3";
    return [
      shape("path", {
        d: `M${x} ${y + border / 2}h${width}`,
        stroke: style.borderTopColor,
        "stroke-width": border,
        "stroke-dasharray": dashes,
      }),
    ];
  }
  const stops = plainColours(style.backgroundImage);
  const id = `scale${Math.round(x)}`;
  const ramp = stops.map((colour, i) =>
    shape("stop", { offset: i / (stops.length - 1), "stop-color": colour }),
  );
  const [, ring, spread] = /^(.*?\)) 0px 0px 0px ([\d.]+)px/.exec(style.boxShadow) ?? [];
  const stroke = border
    ? { stroke: style.borderTopColor, "stroke-width": border }
    : ring
      ? { stroke: plainColour(ring), "stroke-width": spread }
      : null;
  const fill = stops.length
    ? `url(#${id})`
    : style.backgroundColor === "rgba(0, 0, 0, 0)"
      ? "none"
      : plainColour(style.backgroundColor);
  if (fill === "none" && !stroke) return [];
  const rx = Math.min(height / 2, Number.parseFloat(style.borderTopLeftRadius));
  const rectangle = shape("rect", { x, y, width, height, rx, fill, ...stroke });
  return stops.length ? [shape("linearGradient", { id }, ...ramp), rectangle] : [rectangle];
}

/** @param {string} text */
const plainColours = (text) => (text.match(/(rgb|color)\([^)]*\)/g) ?? []).map(plainColour);

/** @param {Element} element @returns {Element[]} */
export function traceChildren(element) {
  const style = getComputedStyle(element);
  return [...element.childNodes].flatMap((node) => {
    if (node instanceof Text) return Number.parseFloat(style.fontSize) ? lines(node, style) : [];
    return node instanceof Element ? trace(node) : [];
  });
}

/** @param {Element} element @returns {Element[]} */
function trace(element) {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  if (style.display === "none" || element.matches(CONTROLS)) return [];
  const { x, y, width, height } = box;
  if (element instanceof HTMLSelectElement)
    return [lettering(element.selectedOptions[0].text, box, style)];
  if (element instanceof HTMLCanvasElement) {
    const redraw = VECTORS[element.id];
    if (redraw) return [shape("g", { transform: `translate(${x} ${y})` }, ...redraw(width))];
    return [shape("image", { x, y, width, height, href: element.toDataURL() })];
  }
  if (element instanceof SVGSVGElement) {
    const copy = standalone(element);
    for (const [name, value] of Object.entries({ x, y, width, height }))
      copy.setAttribute(name, String(value));
    if (style.overflow === "visible") copy.setAttribute("overflow", "visible");
    return [copy];
  }
  return [...backdrop(element, style), ...traceChildren(element)];
}
