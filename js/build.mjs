// Builds js/dist: the .wasm, which needs Go, and the compiled sources.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { joinDataSegments } from "./data-section.mjs";
import { blankLineTables, knowsLayoutOf } from "./line-tables.mjs";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const dist = join(cwd, "js/dist");

/** @type {(program: string, args: string[], env?: Record<string, string>) => void} */
function run(program, args, env = {}) {
  try {
    execFileSync(program, args, { cwd, stdio: "inherit", env: { ...process.env, ...env } });
  } catch (error) {
    const missing = error instanceof Error && "code" in error && error.code === "ENOENT";
    if (missing)
      console.error("Building eta-kit from source needs Go 1.26 or later. Install it, or use a release tarball.");
    process.exit(1);
  }
}

const { build } = await import("esbuild").catch(() => {
  console.error("The build tools of eta-kit are not installed. Run npm ci first.");
  process.exit(1);
});
rmSync(dist, { recursive: true, force: true });

const wasm = join(dist, "eta.wasm");
const flags = ["-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w"];
// Inlining adds to the download, so it is left off where it does not pay.
const hot = ["core/internal/portable", "core/internal/model", "core/internal/sim", "internal/runjson"];
const inlined = hot.map((name) => `-gcflags=./${name}=`);
const seldomHot = `github.com/... golang.org/... time fmt reflect strings os syscall sort bufio path
  encoding/csv encoding/binary encoding/xml`;
const notInlined = seldomHot.split(/\s+/).map((name) => `-gcflags=${name}=-l`);
const inlining = [...notInlined, ...inlined];
run("go", ["build", ...flags, ...inlining, "-o", wasm, "./wasm"], { GOOS: "wasip1", GOARCH: "wasm", CGO_ENABLED: "0" });
run("go", ["run", "./wasm/internal/shorten", wasm], { GOOS: "", GOARCH: "", CGO_ENABLED: "0" });
const module = joinDataSegments(readFileSync(wasm));
const goVersion = execFileSync("go", ["env", "GOVERSION"], { cwd, encoding: "utf8" }).trim();
if (knowsLayoutOf(goVersion)) blankLineTables(module);
else console.error(`eta.wasm keeps its line tables, and so is larger: js/line-tables.mjs does not know ${goVersion}.`);
writeFileSync(wasm, module);

run(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "js/tsconfig.build.json"]);
// Node loads modules one after another, so the engine is made a single file.
const engine = join(dist, "engine");
for (const file of readdirSync(engine)) if (file.endsWith(".js")) rmSync(join(engine, file));
await build({
  absWorkingDir: cwd,
  entryPoints: ["js/src/engine/index.ts"],
  outdir: engine,
  bundle: true,
  packages: "external",
  format: "esm",
});
