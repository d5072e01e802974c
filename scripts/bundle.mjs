// Bundles jarvis_web/frontend into jarvis_web/static/bundle. With --watch, does so again after each edit.
import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const BUNDLE = join(ROOT, "jarvis_web/static/bundle");
const PDFJS = join(ROOT, "node_modules/pdfjs-dist");
const watching = process.argv.includes("--watch");

/** PDF.js's style sheet has rules for names as common as `.dialog`, so it is confined to the viewer. */
const confinePdfjsStyles = {
  name: "confine-pdfjs-styles",
  setup(build) {
    build.onLoad({ filter: /pdf_viewer\.css$/ }, async ({ path }) => {
      const rules = (await readFile(path, "utf8")).replaceAll(":root", "&");
      return { contents: `.pdf-pages {${rules}}`, loader: "css" };
    });
  },
};

const options = {
  absWorkingDir: ROOT,
  entryPoints: ["jarvis_web/frontend/main.tsx"],
  outdir: BUNDLE,
  bundle: true,
  splitting: true,
  format: "esm",
  target: ["chrome125", "firefox128", "safari18"],
  loader: { ".svg": "file", ".gif": "file", ".png": "file", ".woff2": "file" },
  plugins: [confinePdfjsStyles],
  minify: !watching,
  sourcemap: watching,
  metafile: true,
  logLevel: watching ? "info" : "warning",
};

/** PDF.js fetches these by URL when a PDF needs them. Its script engine is left out, since no PDF may run scripts. */
async function copyPdfjsFiles() {
  const filter = (path) => !/quickjs/i.test(path);
  for (const folder of ["cmaps", "iccs", "standard_fonts", "wasm"]) {
    await cp(join(PDFJS, folder), join(BUNDLE, "pdfjs", folder), { recursive: true, filter });
  }
  const noteIcons = (path) => /images$|annotation-/.test(path);
  await cp(join(PDFJS, "legacy/web/images"), join(BUNDLE, "pdfjs/images"), { recursive: true, filter: noteIcons });
  await cp(join(PDFJS, "legacy/build/pdf.worker.min.mjs"), join(BUNDLE, "pdfjs/pdf.worker.js"));
}

/** Writes the licence of every package that has code in the bundle. */
async function writeLicences(metafile) {
  const folders = Object.keys(metafile.inputs).map((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const sections = [];
  for (const folder of new Set([PDFJS, ...folders.filter((found) => found && !found.endsWith("pdfjs-dist")).sort()])) {
    const path = folder === PDFJS ? PDFJS : join(ROOT, folder);
    const { name, version, license } = JSON.parse(await readFile(join(path, "package.json"), "utf8"));
    const file = (await readdir(path)).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? await readFile(join(path, file), "utf8") : "";
    sections.push(`${name} ${version} (${license})\n\n${text.trim()}\n`);
  }
  await writeFile(join(BUNDLE, "licences.txt"), sections.join(`\n${"-".repeat(80)}\n\n`));
}

await rm(BUNDLE, { recursive: true, force: true });
await copyPdfjsFiles();
if (watching) {
  await (await esbuild.context(options)).watch();
} else {
  // esbuild has already printed what is wrong.
  const { metafile } = await esbuild.build(options).catch(() => process.exit(1));
  await writeLicences(metafile);
}
