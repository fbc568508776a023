import type { Signal } from "../pure/index.js";
import type { LiveEvent, LiveState, RunEstimateView, SessionRow, Settings } from "../types.js";
import { type Ask, askModel } from "./ask.js";
import { EtaError } from "./error.js";
import { nowOf } from "./host.js";
import { openKeyValueStore } from "./key-value.js";
import { createListeners } from "./listeners.js";
import type { WasmEngine } from "./wasm.js";

export interface TrackerOptions {
  /** Its host gives the clock and the history, and is given each finished run if it has `appendRun`. */
  engine: WasmEngine;
  /** Trackers with one name share their sessions within an origin. The default is "eta". */
  name?: string;
  /** Turns the decision model on. */
  ask?: Ask;
  settings?: Pick<Settings, "model" | "model_format">;
  /** Hears of failures that no caller is waiting for, such as a tick's or `runs`'s. The default is `console.error`. */
  onError?(error: unknown): void;
}

export interface Tracker {
  /** Applies an event (docs/reference.md#events), in the order of the calls, and resolves once it is saved. */
  live(event: LiveEvent): Promise<SessionRow>;
  /** Lists the running sessions, with the engine's clock in Unix milliseconds. */
  sessions(): Promise<{ now: number; sessions: SessionRow[] }>;
  /** Sends the list of sessions and then every change, until the returned function is called. */
  subscribe(listener: (signal: Signal) => void): () => void;
  /** Stops the timers. Saved sessions stay for the next tracker. */
  close(): void;
}

const retryMs = 10_000;
const shortestTickMs = 50;

/** Drives `live_step` and carries out its effects. Where there is IndexedDB, sessions outlive a reload. */
export function createTracker({
  engine,
  name = "eta",
  ask,
  settings,
  onError = console.error,
}: TrackerOptions): Tracker {
  const place = `${name}:sessions`;
  const saved = openKeyValueStore<LiveState>(place);
  const otherTabs = saved.shared ? new BroadcastChannel(place) : undefined;
  const listeners = createListeners<Signal>();
  const shown = new Map<string, RunEstimateView[]>();
  const timers = new Map<string, ReturnType<typeof setTimeout>>();
  let queue: Promise<unknown> = Promise.resolve();
  let closed = false;

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const locks = saved.shared ? navigator.locks : undefined;
    const result = queue.then(() => (locks ? locks.request(place, work) : work()));
    queue = result.catch(() => {});
    return result;
  }

  const list = (now: number) => ({
    now,
    sessions: [...shown].map(([sessionId, runEstimates]) => ({ sessionId, runEstimates })),
  });

  // Views are compared, in place of following `signal` effects, because another tab may have made the change.
  function show(sessionId: string, views: RunEstimateView[], now: number): void {
    const before = new Map(shown.get(sessionId)?.map((view) => [view.runId, JSON.stringify(view)]));
    if (views.length > 0) shown.set(sessionId, views);
    else shown.delete(sessionId);
    if (views.length !== before.size || views.some((view) => !before.has(view.runId))) {
      listeners.emit({ type: "sessions", ...list(now) });
    }
    for (const estimate of views) {
      if (before.get(estimate.runId) === JSON.stringify(estimate)) continue;
      listeners.emit({ type: "run:estimate", sessionId, estimate });
    }
  }

  function schedule(sessionId: string, delayMs: number | undefined): void {
    clearTimeout(timers.get(sessionId));
    timers.delete(sessionId);
    if (closed || delayMs === undefined) return;
    const timer = setTimeout(() => inTurn(() => tick(sessionId)).catch(onError), Math.max(delayMs, shortestTickMs));
    timer.unref?.(); // A countdown is no reason for Node to stay alive.
    timers.set(sessionId, timer);
  }

  async function step(event: LiveEvent): Promise<SessionRow> {
    // The core takes a number for its text, and refuses an event with no id.
    const sessionId = String(event.sessionId);
    const now = await nowOf(engine.host);
    const before = await saved.get(sessionId);
    const { state, views, effects, nextTickAt, historyError } = await engine.liveStep(
      { state: before ?? null, event },
      { overrides: { now: now / 1000 }, settings: { ...settings, runEstimates: Boolean(ask) } },
    );
    if (historyError) onError(new EtaError("host_error", historyError));
    const unrecorded: unknown[] = [];
    for (const { type, run, ask: question } of effects) {
      if (run) await (async () => engine.host.appendRun?.(run))().catch((error) => unrecorded.push(error));
      if (question && ask) askModel(ask, question).then(hear).catch(onError);
      if (type !== "save") continue;
      await (state ? saved.set(sessionId, state) : saved.delete(sessionId));
      if (!closed) otherTabs?.postMessage(sessionId);
    }
    schedule(sessionId, nextTickAt === null ? undefined : nextTickAt - now);
    show(sessionId, views, now);
    if (unrecorded.length > 0) throw unrecorded[0];
    return { sessionId, runEstimates: views };
  }

  async function tick(sessionId: string): Promise<void> {
    if (closed) return;
    try {
      await step({ type: "tick", sessionId });
    } catch (error) {
      onError(error);
      // A tick has no argument to get wrong but the saved state, which would block its session for good.
      if (error instanceof EtaError && error.code.endsWith("_argument")) await saved.delete(sessionId);
      schedule(sessionId, retryMs);
    }
  }

  async function live(event: LiveEvent): Promise<SessionRow> {
    if (closed) throw new EtaError("unavailable", "This tracker is closed. Make another with createTracker.");
    return inTurn(() => step(event));
  }

  const hear = (reply: LiveEvent) => (closed ? undefined : live(reply));

  otherTabs?.addEventListener("message", ({ data }) => inTurn(() => tick(data)).catch(onError));
  inTurn(async () => {
    for (const sessionId of await saved.keys()) await tick(sessionId);
  }).catch(onError);

  return {
    live,
    sessions: () => inTurn(async () => list(await nowOf(engine.host))),
    subscribe(listener) {
      const remove = listeners.add(listener);
      let listening = true;
      inTurn(async () => {
        const now = await nowOf(engine.host);
        if (listening) listener({ type: "sessions", ...list(now) });
      }).catch(onError);
      return () => {
        listening = false;
        remove();
      };
    },
    close() {
      closed = true;
      for (const timer of timers.values()) clearTimeout(timer);
      otherTabs?.close();
    },
  };
}
