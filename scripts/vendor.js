/** Refreshes static/vendor/ from the packages pinned in package.json: `npm ci && npm run vendor`. */
import { copyFile, readdir, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import subsetFont from "subset-font";

const OUT = "static/vendor";

/** Each module's source, which also serves as its type declaration. */
const MODULES = {
  lit: `export { html, mathml, nothing, render, svg } from "lit-html";
export { keyed } from "lit-html/directives/keyed.js";
export { live } from "lit-html/directives/live.js";
export { ref } from "lit-html/directives/ref.js";
export { repeat } from "lit-html/directives/repeat.js";`,
  signals: `export { batch, computed, effect, signal, untracked } from "@preact/signals-core";`,
  idb: `export { openDB } from "idb";`,
  d3: `export { ticks } from "d3-array";
export { contours } from "d3-contour";`,
};

const LICENSED = [
  "lit-html",
  "@preact/signals-core",
  "idb",
  "d3-contour",
  "d3-array",
  "swagger-ui-dist",
  "inter-ui",
  "@fontsource/stix-two-math",
];

/** @param {number} first @param {number} last */
const span = (first, last) =>
  String.fromCodePoint(...Array.from({ length: last - first + 1 }, (_, i) => first + i));

const COMMON = `${span(0x20, 0x7e)}αβδελθηΔΘΣ−–—·×÷±≈≤≥≠…′‘’“”→←∂√∞‖⊙∇`;
const FONTS = {
  "inter.woff2": {
    source: "inter-ui/variable/InterVariable.woff2",
    text: `${COMMON}${span(0xa0, 0xff)}${span(0x2070, 0x208e)}`,
    options: {
      variationAxes: { opsz: 14, wght: { min: 400, max: 700 } },
      keepFeatures: ["kern", "tnum"],
    },
  },
  "math.woff2": {
    source: "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2",
    // MathML draws a one-letter name with the italic letters of these blocks.
    text: `${COMMON}∑ℎ${span(0x1d434, 0x1d467)}𝛼𝛽𝛿𝜀𝜂𝜃𝜆𝜕`,
    options: { keepFeatures: ["kern"] },
  },
};

for (const [name, contents] of Object.entries(MODULES)) {
  const stdin = { contents, resolveDir: "." };
  await build({ stdin, bundle: true, minify: true, format: "esm", outfile: `${OUT}/${name}.js` });
  await writeFile(`${OUT}/${name}.d.ts`, `${contents}\n`);
}

for (const name of ["swagger-ui-bundle.js", "swagger-ui-bundle.js.LICENSE.txt", "swagger-ui.css"]) {
  await copyFile(`node_modules/swagger-ui-dist/${name}`, `${OUT}/${name}`);
}

for (const [name, { source, text, options }] of Object.entries(FONTS)) {
  const font = await readFile(`node_modules/${source}`);
  const subset = await subsetFont(font, text, { targetFormat: "woff2", ...options });
  await writeFile(`${OUT}/${name}`, subset);
}

const licences = LICENSED.map(async (name) => {
  const folder = `node_modules/${name}`;
  const { version } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const files = (await readdir(folder)).filter((entry) => /^(licen[sc]e|notice)/i.test(entry));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, "utf8")));
  return `== ${name} ${version} ==\n\n${texts.join("\n")}`;
});
await writeFile(`${OUT}/LICENSES.txt`, (await Promise.all(licences)).join("\n\n"));
