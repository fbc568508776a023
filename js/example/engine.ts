import bytes from "../dist/eta.wasm";
import { createEngine, type Engine, type Run, type RunsQuery } from "../src/engine/index.js";

const wasm = WebAssembly.compile(bytes);

/** An engine whose history is these runs. A question gets only those that it asks for, and nothing is stored. */
export function engineWith(runs: readonly Run[]): Promise<Engine> {
  return createEngine({ wasm, host: { runs: (query) => runs.filter(selects(query)) } });
}

function selects({ lane, prefix = "", contains = "", items }: RunsQuery): (run: Run) => boolean {
  const names = new Set(items);
  if (lane) return (run) => run.lane === lane;
  if (items) return (run) => names.has(run.item ?? "");
  return (run) => run.lane.startsWith(prefix) && run.lane.includes(contains);
}
