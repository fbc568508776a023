import type { Signal } from "../pure/index.js";
import type { LiveEvent, SessionRow } from "../types.js";
import { type Engine, engineOver } from "./engine.js";
import { EtaError, errorFrom } from "./error.js";
import { type FeedSource, follow, type SessionList } from "./feed.js";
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

/** An engine whose answers come from `eta serve`. It loads no wasm. */
export function createHttpEngine({ url, token }: HttpEngineOptions): HttpEngine {
  const base = String(url)
    .replace(/[?#].*/, "")
    .replace(/\/+$/, "");
  const authorization: Record<string, string> = token ? { Authorization: `Bearer ${token}` } : {};
  const listeners = createListeners<Signal>();
  let stream: AbortController | undefined;

  async function reach(route: string, init: RequestInit): Promise<Response> {
    // fetch would throw on such a header, which would pass for a lost connection.
    if (token && /[^\s -~]/.test(token)) {
      throw new EtaError("unauthorized", "The token has a character that is not ASCII. Copy it again.");
    }
    try {
      return await fetch(`${base}/api/${route}`, { ...init, headers: { ...authorization, ...init.headers } });
    } catch (cause) {
      init.signal?.throwIfAborted();
      const advice = "Check that it is running and, for a page of another origin, that --allow-origin names it.";
      throw new EtaError("network", `Cannot reach eta serve at ${base || "/"}. ${advice}`, { cause });
    }
  }

  async function read<Reply>(response: Response, signal?: AbortSignal): Promise<Reply> {
    const reply: unknown = await response.json().catch(() => signal?.throwIfAborted());
    if (isErrorReply(reply)) throw errorFrom(reply);
    if (response.ok && reply) return reply as Reply;
    throw new EtaError("network", `${response.url} gave HTTP ${response.status} and no reply of eta's. Check the url.`);
  }

  async function post<Reply>(route: string, message: unknown, signal?: AbortSignal): Promise<Reply> {
    const headers = { "Content-Type": "application/json" };
    return read(await reach(route, { method: "POST", headers, body: encode(message), signal }), signal);
  }

  const sessions = async (signal?: AbortSignal) => read<SessionList>(await reach("sessions", { signal }), signal);

  async function events(signal: AbortSignal): Promise<Response> {
    // Firefox would hold a second tab's request back until the first one's, which never ends, was in its cache.
    const response = await reach("events", { signal, cache: "no-store" });
    if (!response.ok || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) await read(response);
    return response;
  }

  const feed: FeedSource = { url: base, events, sessions };

  return {
    ...engineOver((request, signal) => post("call", request, signal)),
    sessions: () => sessions(),
    live: (event) => post("live", event),
    subscribe(listener) {
      const remove = listeners.add(listener);
      // Listeners share one stream, as browsers allow few. A new stream starts with the list that the newcomer needs.
      stream?.abort();
      stream = new AbortController();
      void follow(feed, listeners.emit, stream.signal);
      return () => {
        remove();
        if (listeners.isEmpty()) stream?.abort();
      };
    },
  };
}
