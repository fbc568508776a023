import { createParser } from "eventsource-parser";
import type { Signal } from "../pure/index.js";
import type { LiveEvent, SessionRow } from "../types.js";
import { type Engine, engineOver } from "./engine.js";
import { EtaError, messageOf } from "./error.js";
import { encode, isErrorReply } from "./json.js";
import { createListeners } from "./listeners.js";

export interface HttpEngineOptions {
  /** Where `eta serve` listens. In a page it may be relative. */
  url: string | URL;
  token?: string | undefined;
}

export interface HttpEngine extends Engine {
  /** Follows the server's signals, reconnecting until the returned function is called. */
  subscribe(listener: (signal: Signal) => void): () => void;
  /** Lists the running sessions, with the server's clock in Unix milliseconds. */
  sessions(): Promise<{ now: number; sessions: SessionRow[] }>;
  /** Reports an event to the server's tracker. */
  live(event: LiveEvent): Promise<SessionRow>;
}

const firstRetryMs = 500;
const longestRetryMs = 10_000;

/** An engine whose answers come from `eta serve`. It loads no wasm. */
export function createHttpEngine({ url, token }: HttpEngineOptions): HttpEngine {
  const base = String(url)
    .replace(/[?#].*/, "")
    .replace(/\/+$/, "");
  const authorization: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const listeners = createListeners<Signal>();
  let stream: AbortController | undefined;

  async function reach(route: string, init: RequestInit): Promise<Response> {
    try {
      return await fetch(`${base}/api/${route}`, { ...init, headers: { ...authorization, ...init.headers } });
    } catch (cause) {
      const advice = "Check that it is running and, for a page of another origin, that --allow-origin names it.";
      throw new EtaError("network", `Cannot reach eta serve at ${base || "/"}. ${advice}`, { cause });
    }
  }

  async function read<Reply>(response: Response): Promise<Reply> {
    const reply: unknown = await response.json().catch(() => undefined);
    if (isErrorReply(reply)) throw new EtaError(reply.code, reply.error);
    if (response.ok && reply) return reply as Reply;
    throw new EtaError("network", `${response.url} gave HTTP ${response.status} and no reply of eta's. Check the url.`);
  }

  async function post<Reply>(route: string, message: unknown): Promise<Reply> {
    const headers = { "Content-Type": "application/json" };
    return read(await reach(route, { method: "POST", headers, body: encode(message) }));
  }

  // EventSource cannot send a token, and gives up for good after a refusal.
  async function follow(signal: AbortSignal, retryMs: number): Promise<void> {
    const emit = (event: Signal) => signal.aborted || listeners.emit(event);
    let message = "eta serve closed the connection.";
    try {
      const response = await reach("events", { signal });
      if (!response.ok || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) await read(response);
      emit({ type: "connection", connected: true });
      retryMs = firstRetryMs;
      const parser = createParser({ onEvent: ({ data }) => emit(JSON.parse(data)) });
      await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write: parser.feed }));
    } catch (error) {
      message = error instanceof EtaError ? error.message : `Lost the connection to eta serve: ${messageOf(error)}`;
    }
    emit({ type: "connection", connected: false, message });
    if (signal.aborted) return;
    const cancel = () => clearTimeout(retry);
    const retry = setTimeout(() => {
      signal.removeEventListener("abort", cancel);
      void follow(signal, Math.min(2 * retryMs, longestRetryMs));
    }, retryMs);
    signal.addEventListener("abort", cancel);
  }

  return {
    ...engineOver((request) => post("call", request)),
    sessions: async () => read(await reach("sessions", {})),
    live: (event) => post("live", event),
    subscribe(listener) {
      const remove = listeners.add(listener);
      // Listeners share one stream, as browsers allow few. A new stream starts with the list that the newcomer needs.
      stream?.abort();
      stream = new AbortController();
      void follow(stream.signal, firstRetryMs);
      return () => {
        remove();
        if (listeners.isEmpty()) stream?.abort();
      };
    },
  };
}
