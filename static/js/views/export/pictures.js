/** A panel as an SVG or PNG file, with its fonts. */
import { byId } from "../../common/dom.js";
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
  const [x, y, width, height] = [
    box.x - MARGIN,
    box.y - MARGIN,
    box.width + 2 * MARGIN,
    box.height + 2 * MARGIN,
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
  const markup = new XMLSerializer().serializeToString(
    shape("svg", attributes, paper, ...traceChildren(root)),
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
