import { EtaError, messageOf } from "./error.js";

type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

interface Files {
  readFile(path: string | URL): Promise<Uint8Array<ArrayBuffer>>;
}

// Asked for at run time, so that a bundler for browsers meets no import of Node's.
const platform = globalThis as { process?: { getBuiltinModule?(name: string): unknown } };

const usualAdvice = "Serve or copy the file eta-kit/eta.wasm, and give its place to createEngine as `wasm`.";
// In development, Vite 6 and 7 move a package's code to their cache and leave its other files behind.
const viteAdvice = 'Add optimizeDeps: { exclude: ["eta-kit"] } to the Vite config, or use Vite 8.';

async function open(place: string | URL): Promise<Response | BufferSource> {
  const files = platform.process?.getBuiltinModule?.("node:fs/promises") as Files | undefined;
  const text = String(place);
  if (files && text.startsWith("file:")) return files.readFile(new URL(text));
  if (files && !("location" in globalThis) && !/^[a-z]{2,}:/i.test(text)) return files.readFile(text);
  return fetch(place);
}

async function compile(source: Exclude<WasmSource, string | URL>): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  // Naming Response would have Node load its whole HTTP client.
  if (!("arrayBuffer" in source)) return WebAssembly.compile(source);
  if (!source.ok) throw new Error(`HTTP ${source.status}`);
  // Streaming lets a browser cache the compiled code, but is refused under any other type.
  if (source.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(source);
  return WebAssembly.compile(await source.arrayBuffer());
}

/** Compiling takes other threads, so `meanwhile` is run on this one. */
export async function loadModule(given?: string | object, meanwhile?: () => void): Promise<WebAssembly.Module> {
  let source: WasmSource | undefined;
  try {
    // Bundlers look for exactly this form to copy the file.
    source = (await given) ?? new URL("../eta.wasm", import.meta.url);
    const compiling = compile(typeof source === "string" || source instanceof URL ? await open(source) : source);
    meanwhile?.();
    return await compiling;
  } catch (cause) {
    const place = typeof source === "string" || source instanceof URL ? ` from ${source}` : "";
    const advice = place.includes("/.vite/") ? viteAdvice : usualAdvice;
    throw new EtaError("load_failed", `Cannot load eta.wasm${place} (${messageOf(cause)}). ${advice}`, { cause });
  }
}
