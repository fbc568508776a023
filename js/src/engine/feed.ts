// The signals of eta serve, from its event stream or by polling.
import { createParser } from "eventsource-parser";
import type { Signal } from "../pure/index.js";
import type { SessionRow } from "../types.js";
import { EtaError, messageOf } from "./error.js";

export interface SessionList {
  now: number;
  sessions: SessionRow[];
}

export interface FeedSource {
  url: string;
  events(signal: AbortSignal): Promise<Response>;
  sessions(signal: AbortSignal): Promise<SessionList>;
}

/** One try at following the server. */
interface Attempt {
  signal: AbortSignal;
  emit(signal: Signal): void;
  /** Notes a sign of life. */
  heard(): void;
}

const firstRetryMs = 500;
const longestRetryMs = 10_000;
/** Two of the server's `clock` events and a half. */
const silenceMs = 25_000;
const pollMs = 1000;
/** A browser opens six connections to a server for all its tabs, and calls need some. */
const streamsPerBrowser = 3;

/** Sends the server's signals, and tries again after each failure, until `stopped` aborts. */
export async function follow(source: FeedSource, listener: (signal: Signal) => void, stopped: AbortSignal) {
  const emit = (signal: Signal) => stopped.aborted || listener(signal);
  let retryMs = firstRetryMs;
  while (!stopped.aborted) {
    const { connected, failure } = await tryOnce(source, emit, stopped);
    emit({ type: "connection", connected: false, message: failure.message, code: failure.code });
    if (connected) retryMs = firstRetryMs;
    await pause(retryMs, stopped);
    retryMs = Math.min(2 * retryMs, longestRetryMs);
  }
}

async function tryOnce(source: FeedSource, emit: Attempt["emit"], stopped: AbortSignal) {
  const ending = new AbortController();
  stopped.addEventListener("abort", () => ending.abort(), { signal: ending.signal });
  const silence = `eta serve has sent nothing for ${silenceMs / 1000} s. Check that it is running and not suspended.`;
  const watch = () => setTimeout(() => ending.abort(new EtaError("network", silence)), silenceMs);
  let watchdog = watch();
  let connected = false;

  function heard() {
    clearTimeout(watchdog);
    watchdog = watch();
    if (!connected) emit({ type: "connection", connected: true });
    connected = true;
  }

  const attempt = { signal: ending.signal, emit, heard };
  let failure = new EtaError("network", "eta serve closed the connection.");
  try {
    const streamed = await withStreamSlot(source.url, () => stream(source, attempt));
    if (!streamed) await poll(source, attempt);
  } catch (error) {
    const cause = ending.signal.reason ?? error;
    const lost = `Lost the connection to eta serve: ${messageOf(cause)}`;
    failure = cause instanceof EtaError ? cause : new EtaError("network", lost);
  }
  clearTimeout(watchdog);
  ending.abort();
  return { connected, failure };
}

/** Does the work if this browser has room for another stream. Without Web Locks, a page cannot know that it has. */
async function withStreamSlot(url: string, work: () => Promise<void>): Promise<boolean> {
  const run = () => work().then(() => true);
  if (!("location" in globalThis)) return run();
  const { host } = new URL(url, location.href);
  for (let slot = 0; slot < streamsPerBrowser; slot++) {
    const name = `eta:stream:${host}:${slot}`;
    if (await navigator.locks?.request(name, { ifAvailable: true }, (lock) => lock && run())) return true;
  }
  return false;
}

// EventSource cannot send a token, and gives up for good after a refusal.
async function stream(source: FeedSource, { signal, emit, heard }: Attempt): Promise<void> {
  const response = await source.events(signal);
  const parser = createParser({ onEvent: ({ data }) => emit(JSON.parse(data)) });
  const write = (text: string) => {
    heard();
    parser.feed(text);
  };
  await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }), { signal });
}

/** Gives the signals that the stream would. */
async function poll(source: FeedSource, { signal, emit, heard }: Attempt): Promise<void> {
  let before: Map<string, string> | undefined;
  while (!signal.aborted) {
    const list = await source.sessions(signal);
    heard();
    const runs = list.sessions.flatMap(({ sessionId, runEstimates }) =>
      runEstimates.map((estimate) => {
        const key = JSON.stringify([sessionId, estimate.runId, estimate.startedAt]);
        return { key, text: JSON.stringify(estimate), sessionId, estimate };
      }),
    );
    const sameRuns = before?.size === runs.length && runs.every(({ key }) => before?.has(key));
    if (!sameRuns) emit({ type: "sessions", ...list });
    for (const { key, text, sessionId, estimate } of runs) {
      if (before && before.get(key) !== text) emit({ type: "run:estimate", sessionId, estimate });
    }
    emit({ type: "clock", now: list.now });
    before = new Map(runs.map(({ key, text }) => [key, text]));
    await pause(pollMs, signal);
  }
}

/** Resolves after the time, or as soon as the signal aborts. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener("abort", end);
  });
}
