/** A panel as an SVG or PNG file, with its fonts. */

import { css, palette } from "../../common/colours.js";
import { byId } from "../../common/dom.js";
import { setup } from "../../run/state.js";
import { WRONG_ON_PURPOSE } from "../narration.js";
import { shape, traceChildren } from "./tracing.js";

const PNG_SCALE = 3;
const MARGIN = 12;
const PANELS = { diagram: "#stage", loss: ".card.loss", boundary: ".card.boundary" };
const FONTS = { "Lab Sans": "inter.woff2", "Lab Math": "math.woff2" };

/** @param {Blob} blob @returns {Promise<string>} */
const dataAddress = (blob) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.readAsDataURL(blob);
  });

async function embeddedFonts() {
  const rules = Object.entries(FONTS).map(async ([family, file]) => {
    const font = await (await fetch(new URL(`../../../vendor/${file}`, import.meta.url))).blob();
    return `@font-face{font-family:"${family}";font-weight:400 700;src:url(${await dataAddress(font)})}`;
  });
  return (await Promise.all(rules)).join("");
}

/** @param {string} panel @param {string} format @returns {Promise<Blob>} */
export async function pictureOf(panel, format) {
  const fonts = await embeddedFonts();
  const root = /** @type {Element} */ (
    document.querySelector(PANELS[/** @type {keyof typeof PANELS} */ (panel)])
  );
  const box = root.getBoundingClientRect();
  // A picture leaves the page's banner behind, so it has to carry the warning itself.
  const isWrong = Boolean(setup.peek()?.spec.training.mistakes);
  const [x, y, width, height] = [
    box.x - MARGIN,
    box.y - MARGIN,
    box.width + 2 * MARGIN,
    box.height + (isWrong ? 4 : 2) * MARGIN,
  ];
  const paper = shape("rect", {
    x,
    y,
    width,
    height,
    fill: getComputedStyle(byId("inspector")).backgroundColor,
  });
  const attributes = {
    width,
    height,
    viewBox: `${x} ${y} ${width} ${height}`,
    "font-family": '"Lab Sans", Arial, sans-serif',
  };
  const line = {
    x: box.x,
    y: box.bottom + 2 * MARGIN,
    fill: css(palette.value.red),
    "font-size": 13,
  };
  const warnings = isWrong ? [shape("text", line, WRONG_ON_PURPOSE)] : [];
  const markup = new XMLSerializer().serializeToString(
    shape("svg", attributes, paper, ...traceChildren(root), ...warnings),
  );
  // Added as text: even a detached style element would break this page's security policy.
  const drawing = new Blob([markup.replace(/<\/svg>$/, `<style>${fonts}</style></svg>`)], {
    type: "image/svg+xml",
  });
  if (format === "svg") return drawing;

  const image = Object.assign(new Image(), { src: await dataAddress(drawing) });
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
