import { messageOf } from "./error.js";
import type { Host } from "./host.js";
import { type ImportName, instantiate } from "./instance.js";
import { encode } from "./json.js";
import { sourceOf, toWire } from "./sources.js";

/** Answers a request, JSON to JSON. */
export type Core = (request: string, host: Host) => Promise<string>;

const failure = (error: unknown) => JSON.stringify({ error: messageOf(error) });
const notYet = failure("not in yet");

function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
}

function consult(host: Host, name: ImportName, query: string): string | Promise<string> {
  const source = sourceOf(host, name);
  if (!source) return '{"unavailable":""}';
  const envelope = (value: unknown) => encode({ value: toWire(name, JSON.parse(query), value) });
  try {
    const value = source(JSON.parse(query) as never);
    return isPromise(value) ? Promise.resolve(value).then(envelope).catch(failure) : envelope(value);
  } catch (error) {
    return failure(error);
  }
}

/**
 * Wasm cannot await, so a call that meets a promise is failed, and made again once the promise settles. The core is
 * deterministic, and each call keeps the answers that it has had, so no host function is run twice for one query.
 */
export async function startCore(module: WebAssembly.Module): Promise<Core> {
  let instance = await instantiate(module);
  let replacing: Promise<void> | undefined;

  async function replace(): Promise<void> {
    try {
      instance = await instantiate(module);
    } finally {
      replacing = undefined;
    }
  }

  return async (request, host) => {
    const answers = new Map<string, string>();
    await undefined; // A host function that calls the engine must not enter the instance that is calling it.
    for (;;) {
      while (instance.spent) {
        replacing ??= replace();
        await replacing;
      }
      const asked = new Map<string, number>();
      let awaited: Promise<unknown> | undefined;
      const reply = instance.call(request, (name, query) => {
        if (awaited) return notYet;
        // The same query may rightly get a new answer later in a call, as runs does after an append.
        const turn = (asked.get(name + query) ?? 0) + 1;
        asked.set(name + query, turn);
        const key = turn + name + query;
        const answer = answers.get(key) ?? consult(host, name, query);
        if (typeof answer === "string") {
          answers.set(key, answer);
          return answer;
        }
        awaited = answer.then((settled) => answers.set(key, settled));
        return notYet;
      });
      if (!awaited) return reply;
      await awaited;
    }
  };
}
