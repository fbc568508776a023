import type { RunEstimateView, SessionRow, Signal } from "../pure/index.js";
import { clockFrom } from "./clock.js";
import { compareCounters, compareTimes, ownFirst } from "./order.js";

/** Names a run: by `runId`, by the `callId` that started a subagent, or else a session's own run. */
export interface RunRef {
  sessionId?: string | undefined;
  runId?: string | undefined;
  callId?: string | undefined;
}

/** A row of a session list, eta's or zidane's. A session that is not running has no `runEstimates`. */
export type ListedRow = ({ sessionId: string } | { id: string }) & {
  runEstimates?: readonly RunEstimateView[] | null | undefined;
};

/** Whether the source's signals are getting through. */
export interface Connection {
  state: "connecting" | "live" | "lost";
  /** Why it is lost, in the server's own words where it gave any. */
  message?: string | undefined;
  /** The cause as an error's code, such as `unauthorized`, `host_error` or `network`. */
  code?: string | undefined;
}

export interface RunEstimatesOptions {
  /** Connects the listener to a source of signals, and returns what disconnects it. Unknown types are ignored. */
  subscribe(listener: (signal: Signal | { type: string }) => void): () => void;
}

export interface RunEstimates {
  /** Connects to the source, once however often it is called. Returns what disconnects it. */
  start(): () => void;
  /** Takes rows from a session list. Sessions that it does not name are left alone, so it may be one page. */
  noteRows(rows: readonly ListedRow[]): void;
  /** A run's view, the same object until it changes. */
  get(run: RunRef): RunEstimateView | undefined;
  /** The running sessions, each with its own run first; the same array until something changes. */
  sessions(): readonly SessionRow[];
  /** Whether the views are up to date; the same object until it changes. */
  connection(): Connection;
  /** The time by the source's clock, in Unix milliseconds. */
  now(): number;
  /** Calls the listener after each change, until the returned function is called. */
  subscribe(listener: () => void): () => void;
}

/** How much older than a signal a list may be and still arrive after it. */
const LIST_LAG_MS = 10_000;
/** A smaller correction of the clock waits for the next tick. */
const CLOCK_JUMP_MS = 1000;

/** An app's ids may be numbers, which the core takes for their text. */
export const idText = (id: string | undefined): string => String(id ?? "");

/** Keeps the newest view of each running run. */
export function createRunEstimates(options: RunEstimatesOptions): RunEstimates {
  const listeners = new Set<() => void>();
  let rows = new Map<string, SessionRow>();
  let list: readonly SessionRow[] = [];
  // When a signal brought a view. A list that lacks such a run may just be older than the run.
  const heardAt = new WeakMap<RunEstimateView, number>();
  // While the source sends whole lists, it alone says which runs exist.
  let sourceLists = false;
  let now = () => Date.now();
  // A source that reports a connection is at its other end, with a clock of its own.
  let remote = false;
  let connection: Connection = { state: "connecting" };
  let disconnect: (() => void) | undefined;

  const held = (sessionId: string) => rows.get(sessionId)?.runEstimates ?? [];
  const byId = (views: readonly RunEstimateView[]) => new Map(views.map((view) => [idText(view.runId), view]));

  function put(sessionId: string, views: Iterable<RunEstimateView>, into = rows) {
    const runEstimates = ownFirst(sessionId, [...views]);
    const old = rows.get(sessionId);
    if (runEstimates.length === 0) into.delete(sessionId);
    else into.set(sessionId, old && same(old.runEstimates, runEstimates) ? old : { sessionId, runEstimates });
  }

  function publish(otherChange = false) {
    const next = [...rows.values()];
    if (!same(list, next)) list = next;
    else if (!otherChange) return;
    for (const listener of listeners) listener();
  }

  // Signals come in order, so one replaces what is held unless it is certainly older.
  const signalled = (view: RunEstimateView, old?: RunEstimateView) =>
    old && (compareCounters(view, old) < 0 || JSON.stringify(view) === JSON.stringify(old)) ? old : view;

  /** Reports whether that is a change. */
  function setConnection(next: Connection): boolean {
    if (JSON.stringify(next) === JSON.stringify(connection)) return false;
    connection = next;
    return true;
  }

  function receiveView(sessionId: string, estimate: RunEstimateView) {
    const views = byId(held(sessionId));
    const runId = idText(estimate.runId);
    const view = signalled(estimate, views.get(runId));
    heardAt.set(view, Date.now());
    put(sessionId, views.set(runId, view).values());
  }

  function receiveList(sessions: SessionRow[]) {
    const next = new Map<string, SessionRow>();
    for (const row of sessions) {
      const sessionId = idText(row.sessionId);
      const old = byId(held(sessionId));
      const views = row.runEstimates.map((view) => signalled(view, old.get(idText(view.runId))));
      put(sessionId, views, next);
    }
    rows = next;
  }

  function receive(signal: Signal) {
    if (signal.type === "run:estimate") {
      receiveView(idText(signal.sessionId), signal.estimate);
      publish(setConnection({ state: "live" }));
    } else if (signal.type === "sessions") {
      sourceLists = true;
      now = clockFrom(signal.now, remote);
      receiveList(signal.sessions);
      setConnection({ state: "live" });
      publish(true);
    } else if (signal.type === "clock") {
      const jumped = Math.abs(signal.now - now()) > CLOCK_JUMP_MS;
      now = clockFrom(signal.now, true);
      publish(jumped);
    } else if (signal.type === "connection") {
      const { connected, message, code } = signal;
      remote = true;
      if (!connected) sourceLists = false;
      publish(setConnection(connected ? { state: "live" } : { state: "lost", message, code }));
    }
  }

  function noteRow(row: ListedRow) {
    const sessionId = idText("sessionId" in row ? row.sessionId : row.id);
    const old = byId(held(sessionId));
    const views = new Map(sourceLists ? old : []);
    for (const view of row.runEstimates ?? []) {
      const runId = idText(view.runId);
      const mine = old.get(runId);
      if (mine) heardAt.delete(mine);
      if (mine || !sourceLists) views.set(runId, mine && compareTimes(view, mine) <= 0 ? mine : view);
    }
    for (const [runId, view] of old) {
      if (!views.has(runId) && Date.now() - (heardAt.get(view) ?? -Infinity) < LIST_LAG_MS) views.set(runId, view);
    }
    put(sessionId, views.values());
  }

  function stop() {
    disconnect?.();
    disconnect = undefined;
    sourceLists = false;
    publish(setConnection({ state: "connecting" }));
  }

  return {
    start() {
      disconnect ??= options.subscribe((signal) => receive(signal as Signal));
      return stop;
    },
    noteRows(listed) {
      listed.forEach(noteRow);
      publish();
    },
    get(run) {
      const [sessionId, runId, callId] = [run.sessionId, run.runId, run.callId].map(idText);
      if (!sessionId && !runId && !callId) return undefined;
      const views = sessionId ? held(sessionId) : list.flatMap((row) => row.runEstimates);
      if (runId) return views.find((view) => idText(view.runId) === runId);
      return views.find((view) => (callId ? idText(view.callId) === callId : !view.depth));
    },
    sessions: () => list,
    connection: () => connection,
    now: () => now(),
    subscribe(listener) {
      const entry = () => listener();
      listeners.add(entry);
      return () => void listeners.delete(entry);
    },
  };
}

function same<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}
