// Builds the dashboard into the folder that the eta binary embeds, or into the folder given as an argument.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
const outdir = resolve(process.argv[2] ?? join(root, "cmd/eta/internal/serve/assets"));

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["dashboard.tsx", "dashboard.css", "index.html", "icon.svg"].map((name) => `js/dashboard/${name}`),
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  legalComments: "none",
  banner: { js: "/*! The licences of the libraries in this file are in licenses.txt. */" },
  metafile: true,
});

/** @type {(folder: string) => string} */
function notice(folder) {
  const read = (/** @type {string} */ name) => readFileSync(join(root, folder, name), "utf8");
  const { name, version } = JSON.parse(read("package.json"));
  const licence = readdirSync(join(root, folder)).find((file) => /^licen[sc]e/i.test(file));
  if (!licence) throw new Error(`${name} has no licence file to ship with the bundle.`);
  return `${name} ${version}\n\n${read(licence).trim()}\n`;
}

const libraries = Object.values(metafile.outputs)
  .flatMap((output) => Object.entries(output.inputs))
  .filter(([, input]) => input.bytesInOutput > 0)
  .flatMap(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
writeFileSync(
  join(outdir, "licenses.txt"),
  [...new Set(libraries)]
    .sort()
    .map(notice)
    .join(`\n${"-".repeat(80)}\n\n`),
);
