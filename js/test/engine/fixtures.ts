import { readdirSync, readFileSync } from "node:fs";
import type { Run } from "../../src/types.js";

export const wasmUrl = new URL("../../dist/eta.wasm", import.meta.url);
export const wasmBytes = readFileSync(wasmUrl);
export const wasm = await WebAssembly.compile(wasmBytes);

/** Invented runs of five to eight minutes that ended before `now`, in Unix seconds. */
export function inventedRuns(lane: string, count: number, now = Date.now() / 1000): Run[] {
  return Array.from({ length: count }, (_, i) => ({
    lane,
    started_at: Math.floor(now) - 600 * (count - i),
    duration_seconds: 300 + ((i * 37) % 180),
    success: true,
  }));
}

/** The cases in testdata/cases. They are cut from each line as text, since parsing would lose the exact bytes. */
export function recordedCases(): { name: string; request: string; reply: string }[] {
  const folder = new URL("../../../testdata/cases/", import.meta.url);
  return readdirSync(folder)
    .flatMap((file) => readFileSync(new URL(file, folder), "utf8").trim().split("\n"))
    .map((line) => {
      const [, request, reply] = line.match(/^\{"name":".*?","request":(.*),"reply":(.*)\}$/s) ?? [];
      if (!request || !reply) throw new Error(`Not a case: ${line.slice(0, 80)}`);
      return { name: JSON.parse(line).name, request, reply };
    });
}
