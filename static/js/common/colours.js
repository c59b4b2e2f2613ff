/** The style sheet's colours, for drawing on canvas. */
import { computed } from "../../vendor/signals.js";
import { media, range } from "./dom.js";

/** @typedef {number[]} Colour red, green and blue from 0 to 255 */

export const CLASS_COLOURS = 8;
const dark = media("(prefers-color-scheme: dark)");

/** @param {Colour} from @param {Colour} to @param {number} share */
export const mix = (from, to, share) => from.map((value, i) => value + (to[i] - value) * share);

/** @param {Colour} colour */
export const css = (colour, opacity = 1) => `rgba(${colour.map(Math.round)},${opacity})`;

/** One pixel of an ImageData, as a little-endian word. @param {Colour} colour */
export const pixel = ([red, green, blue]) =>
  ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;

export const palette = computed(() => {
  const style = getComputedStyle(document.documentElement);
  /** @param {string} name */
  const read = (name) => {
    const hex = Number.parseInt(style.getPropertyValue(`--${name}`).trim().slice(1), 16);
    return [hex >> 16, (hex >> 8) & 255, hex & 255];
  };
  const [neutral, wash] = [read("neutral"), dark.value ? 0.5 : 0.56];
  /** 255 pixels from −1 to 1. @param {Colour} minus @param {Colour} plus @param {number} most */
  const ramp = (minus, plus, most) =>
    Uint32Array.from(range(255), (i) =>
      pixel(mix(neutral, i < 127 ? minus : plus, (most * Math.abs(i - 127)) / 127)),
    );
  const forward = [read("orange"), read("blue")];
  const backward = [read("green"), read("violet")];
  const classes = range(CLASS_COLOURS).map((k) => read(`class-${k}`));
  return {
    ink: read("ink"),
    card: read("card"),
    muted: read("muted"),
    red: read("red"),
    neutral,
    /** Negative, then positive. */
    forward,
    backward,
    classes,
    /** Pale enough for points and numbers to stand out against. */
    washRamp: ramp(forward[0], forward[1], wash),
    classRamps: classes.map((colour) => ramp(colour, colour, wash)),
    forwardRamp: ramp(forward[0], forward[1], 1),
    backwardRamp: ramp(backward[0], backward[1], 1),
    inkRamp: ramp(read("ink"), read("ink"), 1),
  };
});

/** A ramp's entry for a value from −1 to 1. @param {Uint32Array} ramp @param {number} value */
export const shade = (ramp, value) =>
  ramp[Math.round(127 + 127 * Math.max(-1, Math.min(1, value)))];

/**
 * A small picture to be scaled up with drawImage.
 * @param {number} width @param {number} height @param {(index: number) => number} pixelAt
 */
export function picture(width, height, pixelAt, canvas = document.createElement("canvas")) {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = pixelAt(i);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  // WebKitGTK stops showing an accelerated canvas when the layout changes. This asks for a plain one.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas;
}
