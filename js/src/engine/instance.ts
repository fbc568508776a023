import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import { ABI_VERSION } from "../types.js";
import { EtaError, messageOf } from "./error.js";

const importNames = ["now", "timezone", "runs", "append_run", "kanban", "cron"] as const;
export type ImportName = (typeof importNames)[number];

/** Gives the envelope for one of the core's queries. Both are JSON. */
export type Answerer = (name: ImportName, query: string) => string;

interface Exports {
  memory: WebAssembly.Memory;
  eta_abi_version(): number;
  eta_alloc(size: number): number;
  eta_size(buffer: number): number;
  eta_free(buffer: number): void;
  eta_call(request: number): number;
}

export interface Instance {
  /** Set once it has trapped, or has grown large: wasm memory never shrinks. */
  spent: boolean;
  call(request: string, answer: Answerer): string;
}

const keepBytes = 64 << 20;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

function wrongVersion(found: string): EtaError {
  const need = `this eta-kit needs ABI version ${ABI_VERSION}. Use the file eta-kit/eta.wasm of the same release.`;
  return new EtaError("abi_version", `The module has ${found}, and ${need}`);
}

/** Starts the module as docs/go.md describes. */
export async function instantiate(module: WebAssembly.Module): Promise<Instance> {
  let answer: Answerer | undefined;
  let lastWords = "";

  function give(message: string): number {
    const bytes = encoder.encode(message);
    const at = wasm.eta_alloc(bytes.length) >>> 0;
    new Uint8Array(wasm.memory.buffer).set(bytes, at);
    return at;
  }

  function take(at: number): string {
    const size = wasm.eta_size(at) >>> 0;
    const message = decoder.decode(new Uint8Array(wasm.memory.buffer, at >>> 0, size));
    wasm.eta_free(at);
    return message;
  }

  const output = ConsoleStdout.lineBuffered((line) => {
    lastWords ||= line;
  });
  const wasi = new WASI([], [], [new OpenFile(new File([])), output, output], { debug: false });
  // Only Go's scheduler reads this clock. It just counts, since waiting on one that a test has frozen would never end.
  let nanoseconds = 0n;
  const wasiImports = {
    ...wasi.wasiImport,
    poll_oneoff: () => 0,
    clock_time_get(_clock: number, _precision: bigint, at: number) {
      nanoseconds += 10_000n;
      new DataView(wasm.memory.buffer).setBigUint64(at >>> 0, nanoseconds, true);
      return 0;
    },
  };
  const eta = Object.fromEntries(
    importNames.map((name) => [name, (query: number) => give(answer?.(name, take(query)) ?? "")]),
  );
  const started = await WebAssembly.instantiate(module, { eta, wasi_snapshot_preview1: wasiImports }).catch(
    (error: unknown) => {
      if (error instanceof RangeError) throw new EtaError("load_failed", `Cannot start eta.wasm: ${error.message}`);
      throw wrongVersion(`the imports of another ABI version (${messageOf(error)})`);
    },
  );
  const wasm = started.exports as unknown as Exports;
  if (typeof wasm.eta_abi_version !== "function") throw wrongVersion("no eta_abi_version");
  wasi.initialize({ exports: wasm });
  const version = wasm.eta_abi_version();
  if (version !== ABI_VERSION) throw wrongVersion(`ABI version ${version}`);

  const instance: Instance = {
    spent: false,
    call(request, answerer) {
      answer = answerer;
      try {
        const reply = take(wasm.eta_call(give(request)));
        instance.spent = wasm.memory.buffer.byteLength > keepBytes;
        return reply;
      } catch (cause) {
        instance.spent = true;
        const advice = "The next call starts it afresh; if memory ran out, send fewer runs.";
        throw new EtaError("trapped", `The eta core stopped (${lastWords || messageOf(cause)}). ${advice}`, { cause });
      } finally {
        answer = undefined;
      }
    },
  };
  return instance;
}
