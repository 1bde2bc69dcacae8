// Makes the editor's bundle and the file of its licences. In this folder, run: npm ci && node build.js

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUT = "../../src/offworld/server/pages/static/vendor";

const { metafile } = await build({
  entryPoints: ["codemirror.js"],
  outdir: OUT,
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  banner: { js: "// CodeMirror, as built by scripts/editor/build.js. Its licences are in codemirror.LICENSE.txt." },
});

const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
const licences = [...packages].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${OUT}/codemirror.LICENSE.txt`, licences.join(`\n${"-".repeat(80)}\n\n`));
