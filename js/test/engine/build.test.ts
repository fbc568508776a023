// The build rewrites the module's jumps, data and line tables. These tests use what Go's runtime needs of them.
import { WASI } from "node:wasi";
import { expect, test } from "vitest";
import { createEngine } from "../../src/engine/index.js";
import { inventedRuns, wasm, wasmBytes } from "./fixtures.js";

interface Exports {
  memory: WebAssembly.Memory;
  eta_call(request: number): number;
  eta_size(buffer: number): number;
  eta_free(buffer: number): void;
}

test("the line tables are blank", () => {
  expect(wasmBytes.includes("sim/loop.go")).toBe(false);
});

test("a panic is unwound and answered, again and again", async () => {
  const wasi = new WASI({ version: "preview1" });
  const imports = WebAssembly.Module.imports(wasm).filter(({ module }) => module === "eta");
  const eta = Object.fromEntries(imports.map(({ name }) => [name, () => 8]));
  const instance = await WebAssembly.instantiate(wasm, { wasi_snapshot_preview1: wasi.wasiImport, eta });
  wasi.initialize(instance);
  const core = instance.exports as unknown as Exports;
  // There are enough for the collector to run among them.
  for (let call = 0; call < 20_000; call++) {
    const at = core.eta_call(8);
    const size = core.eta_size(at);
    const reply = Buffer.from(core.memory.buffer, at, size).toString();
    core.eta_free(at);
    expect(reply).toContain("not a live buffer");
  }
});

test("a stack that grows and is collected keeps its contents", async () => {
  const engine = await createEngine({ wasm });
  const world = { now: 1_799_150_400, runs: inventedRuns("writer", 2000, 1_799_150_400) };
  const ask = () => engine.estimate({ lane: "writer", remaining_items: 3 }, { world });
  const first = await ask();
  const deep = JSON.parse(`${"[".repeat(500)}${"]".repeat(500)}`);
  const runs = [{ lane: "writer", started_at: 1, duration_seconds: 1, tags: { deep } }];
  for (let round = 0; round < 20; round++) {
    await expect(engine.history({}, { world: { ...world, runs } })).rejects.toThrow("must be text or a number");
    expect(await ask()).toEqual(first);
  }
});
