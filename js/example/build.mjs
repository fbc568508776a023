// Builds the example into js/example/dist, or into the folder given as an argument.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const outdir = resolve(process.argv[2] ?? resolve(here, "dist"));
if (!existsSync(resolve(here, "../dist/eta.wasm"))) {
  console.error("js/dist/eta.wasm is missing. Build it with `npm run prepare`.");
  process.exit(1);
}

// A page opened from disk may neither load a module nor fetch, so this is a classic script with the .wasm inside.
await build({
  absWorkingDir: here,
  entryPoints: ["example.tsx", "example.css", "index.html"],
  loader: { ".html": "copy", ".wasm": "binary" },
  define: { "import.meta.url": "location.href" },
  format: "iife",
  target: "es2022",
  bundle: true,
  minify: true,
  outdir,
});
console.log(`Open ${resolve(outdir, "index.html")} in a browser.`);
