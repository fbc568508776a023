import type { RunEstimateView, SessionRow, Signal } from "../pure/index.js";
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
  /** The time by the source's clock, in Unix milliseconds. */
  now(): number;
  /** Calls the listener after each change, until the returned function is called. */
  subscribe(listener: () => void): () => void;
}

/** How much older than a signal a list may be and still arrive after it. */
const LIST_LAG_MS = 10_000;

/** Keeps the newest view of each running run. */
export function createRunEstimates(options: RunEstimatesOptions): RunEstimates {
  const listeners = new Set<() => void>();
  let rows = new Map<string, SessionRow>();
  let list: readonly SessionRow[] = [];
  // When a signal brought a view. A list that lacks such a run may just be older than the run.
  const heardAt = new WeakMap<RunEstimateView, number>();
  // While the source sends whole lists, it alone says which runs exist.
  let sourceLists = false;
  let offset = 0;
  let disconnect: (() => void) | undefined;

  const held = (sessionId: string) => rows.get(sessionId)?.runEstimates ?? [];
  const byId = (views: readonly RunEstimateView[]) => new Map(views.map((view) => [view.runId, view]));

  function put(sessionId: string, views: Iterable<RunEstimateView>, into = rows) {
    const runEstimates = ownFirst(sessionId, [...views]);
    const old = rows.get(sessionId);
    if (runEstimates.length === 0) into.delete(sessionId);
    else into.set(sessionId, old && same(old.runEstimates, runEstimates) ? old : { sessionId, runEstimates });
  }

  function publish(clockMoved = false) {
    const next = [...rows.values()];
    if (!same(list, next)) list = next;
    else if (!clockMoved) return;
    for (const listener of listeners) listener();
  }

  // Signals come in order, so one replaces what is held unless it is certainly older.
  const signalled = (view: RunEstimateView, old?: RunEstimateView) =>
    old && (compareCounters(view, old) < 0 || JSON.stringify(view) === JSON.stringify(old)) ? old : view;

  function receive(signal: Signal) {
    if (signal.type === "run:estimate") {
      const views = byId(held(signal.sessionId));
      const view = signalled(signal.estimate, views.get(signal.estimate.runId));
      heardAt.set(view, Date.now());
      put(signal.sessionId, views.set(view.runId, view).values());
      publish();
    } else if (signal.type === "sessions") {
      sourceLists = true;
      offset = signal.now - Date.now();
      const next = new Map<string, SessionRow>();
      for (const { sessionId, runEstimates } of signal.sessions) {
        const old = byId(held(sessionId));
        const views = runEstimates.map((view) => signalled(view, old.get(view.runId)));
        put(sessionId, views, next);
      }
      rows = next;
      publish(true);
    } else if (signal.type === "connection" && !signal.connected) sourceLists = false;
  }

  function noteRow(row: ListedRow) {
    const sessionId = "sessionId" in row ? row.sessionId : row.id;
    const old = byId(held(sessionId));
    const views = new Map(sourceLists ? old : []);
    for (const view of row.runEstimates ?? []) {
      const mine = old.get(view.runId);
      if (mine) heardAt.delete(mine);
      if (mine || !sourceLists) views.set(view.runId, mine && compareTimes(view, mine) <= 0 ? mine : view);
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
    get({ sessionId, runId, callId }) {
      if (!sessionId && !runId && !callId) return undefined;
      const views = sessionId ? held(sessionId) : list.flatMap((row) => row.runEstimates);
      return views.find((view) => (runId ? view.runId === runId : callId ? view.callId === callId : !view.depth));
    },
    sessions: () => list,
    now: () => Date.now() + offset,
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
