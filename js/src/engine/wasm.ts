import { startCore } from "./core.js";
import { type Engine, engineOver } from "./engine.js";
import { errorFrom } from "./error.js";
import type { Host } from "./host.js";
import { encode, isErrorReply } from "./json.js";
import { loadModule } from "./module.js";
import { createRunStore } from "./run-store.js";
import { platformZone } from "./sources.js";

export interface EngineOptions {
  /** A URL, a path in Node, a Response, bytes, a `WebAssembly.Module` or a promise of one. The default is the package's file. */
  wasm?: string | object;
  /** The default is `createRunStore()`. A host without a clock or zone gets the platform's. */
  host?: Host;
}

export interface WasmEngine extends Engine {
  readonly host: Host;
}

/** Loads the .wasm. One engine serves any number of overlapping calls. */
export async function createEngine({ wasm, host = createRunStore() }: EngineOptions = {}): Promise<WasmEngine> {
  const core = await startCore(await loadModule(wasm, platformZone));
  const engine = engineOver(async (request, signal) => {
    signal?.throwIfAborted();
    const reply: unknown = JSON.parse(await core(encode(request), host));
    signal?.throwIfAborted();
    if (isErrorReply(reply)) throw errorFrom(reply);
    return reply;
  });
  return { ...engine, host };
}
