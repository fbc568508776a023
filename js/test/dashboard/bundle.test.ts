import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../browser.js";

const committed = join(root, "cmd/eta/internal/serve/assets");

test("the committed bundle is what the source builds", () => {
  const built = mkdtempSync(join(tmpdir(), "eta-bundle-"));
  onTestFinished(() => rmSync(built, { recursive: true }));
  execFileSync(process.execPath, [join(root, "js/dashboard/build.mjs"), built]);
  expect(readdirSync(built)).toEqual(readdirSync(committed));
  const stale = readdirSync(built).filter(
    (name) => !readFileSync(join(built, name)).equals(readFileSync(join(committed, name))),
  );
  expect(stale, "run `npm run dashboard`").toEqual([]);
});

test("the bundle has its libraries' licences and no wasm", () => {
  const licences = readFileSync(join(committed, "licenses.txt"), "utf8");
  for (const name of ["react-dom", "@observablehq/plot", "@tanstack/query-core"])
    expect(licences).toContain(`${name} `);
  expect(readFileSync(join(committed, "dashboard.js"), "utf8").includes("WebAssembly")).toBe(false);
});
