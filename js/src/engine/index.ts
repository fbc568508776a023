export type * from "../types.js";
export type { Engine, EngineRequest } from "./engine.js";
export { EtaError } from "./error.js";
export type { Host } from "./host.js";
export { createHttpEngine, type HttpEngine, type HttpEngineOptions } from "./http.js";
export { createRunStore, type RunStore, type RunStoreOptions } from "./run-store.js";
export { createTracker, type Tracker, type TrackerOptions } from "./tracker.js";
export { createEngine, type EngineOptions, type WasmEngine } from "./wasm.js";
