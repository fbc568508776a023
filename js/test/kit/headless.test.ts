import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createRunEstimates, createSidebarLive, type RunEstimateView, type Signal } from "../../src/headless/index.js";
import { MINUTE, NOW, problem, running, timing } from "./views.js";

beforeEach(() => void vi.useFakeTimers({ now: NOW }));
afterEach(() => void vi.useRealTimers());

function setup() {
  const listeners = new Set<(signal: Signal | { type: string }) => void>();
  const store = createRunEstimates({
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  });
  const emit = (signal: Signal | { type: string }) => {
    for (const listener of listeners) listener(signal);
  };
  return {
    store,
    listeners,
    emit,
    stop: store.start(),
    send: (estimate: RunEstimateView) => emit({ type: "run:estimate", sessionId: "s", estimate }),
    list: (...runEstimates: RunEstimateView[]) => store.noteRows([{ id: "s", runEstimates }]),
    own: () => store.get({ sessionId: "s" }),
  };
}

const first = running("r", timing(10));
const paused = { ...first, waitingSince: NOW };
const resumed = { ...first, waitMs: 5000 };
const lives: Record<string, RunEstimateView[]> = {
  "no seq": [
    running("r", { problem: { ...problem, at: NOW - 2 * MINUTE } }),
    first,
    paused,
    resumed,
    { ...resumed, at: NOW + 1 },
  ],
  seq: [running("r"), { ...paused, seq: 1 }, { ...first, seq: 2 }, running("r", { startedAt: NOW })],
};

test.each(Object.entries(lives))("with %s, the newer of a row and a signal wins", (_, life) => {
  for (const [i, signalled] of life.entries()) {
    for (const [j, listed] of life.entries()) {
      const { send, list, own } = setup();
      send(signalled);
      list(listed);
      expect(own()).toEqual(life[Math.max(i, j)]);
    }
  }
});

test("a late signal loses by seq, and with no seq the last one stands", () => {
  const { send, own } = setup();
  send(paused);
  send(first);
  expect(own()).toBe(first);
  send({ ...first, seq: 3 });
  send({ ...paused, seq: 2 });
  expect(own()?.seq).toBe(3);
});

test("a list from before a run began does not end it, and a later one does", () => {
  const { store, send, list, own } = setup();
  send(first);
  list();
  expect(own()).toBe(first);
  vi.advanceTimersByTime(MINUTE);
  store.noteRows([{ id: "another page" }]);
  expect(own()).toBe(first);
  store.noteRows([{ id: "s" }]);
  expect(store.sessions()).toEqual([]);
});

test("a run that was listed ends as soon as it is not", () => {
  const { send, list, own } = setup();
  send(first);
  list(first);
  list();
  expect(own()).toBeUndefined();
});

test("the sessions signal sets the clock and frees ended runs, which a stale row does not bring back", () => {
  const { store, emit, send, list } = setup();
  send(first);
  emit({ type: "sessions", now: NOW + MINUTE, sessions: [] });
  list(first);
  expect(store.sessions()).toEqual([]);
  expect(store.now()).toBe(NOW + MINUTE);
  emit({ type: "connection", connected: false });
  list(first);
  expect(store.sessions()).toHaveLength(1);
});

test("runs are found by session, id or call, the session's own first", () => {
  const { store, send, own } = setup();
  const child = running("c", { depth: 1, callId: "call" });
  send(child);
  expect(own()).toBeUndefined();
  send(first);
  expect(store.sessions()).toEqual([{ sessionId: "s", runEstimates: [first, child] }]);
  expect([{ callId: "call" }, { runId: "c" }, { sessionId: "t", runId: "c" }, {}].map(store.get)).toEqual([
    child,
    child,
    undefined,
    undefined,
  ]);
  const nextTurn = running("r2", { startedAt: NOW });
  send(nextTurn);
  expect(own()).toBe(nextTurn);
});

test("repeats and unknown signals change nothing, and start connects once", () => {
  const { store, emit, send, list, listeners, stop } = setup();
  send(first);
  const [before, changed] = [store.sessions(), vi.fn()];
  store.subscribe(changed);
  send({ ...first });
  list({ ...first });
  emit({ type: "session:title" });
  expect(store.sessions()).toBe(before);
  expect(changed).not.toHaveBeenCalled();
  store.start();
  expect(listeners.size).toBe(1);
  stop();
  expect(listeners.size).toBe(0);
});

test("setting the viewer's clock moves a tracker's time, and not a server's", () => {
  const [tracker, server] = [setup(), setup()];
  server.emit({ type: "connection", connected: true });
  for (const { emit } of [tracker, server]) emit({ type: "sessions", now: NOW, sessions: [] });
  vi.setSystemTime(NOW + 300 * MINUTE);
  vi.advanceTimersByTime(5000);
  expect([tracker.store.now(), server.store.now()]).toEqual([NOW + 300 * MINUTE + 5000, NOW + 5000]);
  server.emit({ type: "clock", now: NOW + 9000 });
  vi.advanceTimersByTime(MINUTE);
  expect(server.store.now()).toBe(NOW + 9000 + MINUTE);
});

test("a lost connection is reported once with its cause, and takes the time out of a sidebar's row", () => {
  const { store, emit, send } = setup();
  const sidebar = createSidebarLive({ estimates: store, runDetails: false });
  expect(store.connection()).toEqual({ state: "connecting" });
  send(first);
  const changed = vi.fn();
  store.subscribe(changed);
  const cause = { message: "The disk is full.", code: "host_error" };
  for (const _ of [1, 2]) emit({ type: "connection", connected: false, ...cause });
  expect([store.connection(), changed.mock.calls.length]).toEqual([{ state: "lost", ...cause }, 1]);
  expect(sidebar.row("s")).toMatchObject({ text: "out of touch", tooltip: "Out of touch: The disk is full." });
  emit({ type: "connection", connected: true });
  expect([store.connection(), sidebar.row("s")?.text]).toEqual([{ state: "live" }, "Working ~7m"]);
});

test.each([0, 77])("the number %d names what its text does", (number) => {
  const { store, emit } = setup();
  const [id, text] = [number as never, String(number)];
  const view = running(id, { callId: id });
  store.noteRows([{ id, runEstimates: [view] }]);
  for (const key of ["sessionId", "runId", "callId"]) {
    expect([store.get({ [key]: id }), store.get({ [key]: text })]).toEqual([view, view]);
  }
  emit({ type: "run:estimate", sessionId: id, estimate: running(text, { seq: 1 }) });
  expect(store.sessions()).toMatchObject([{ sessionId: text, runEstimates: [{ seq: 1 }] }]);
});

test("in a sidebar the time left replaces the elapsed time, or follows Working", () => {
  const { store: estimates, send } = setup();
  const full = createSidebarLive({ activity: {}, badges: {}, estimates });
  const brief = createSidebarLive({ estimates, runDetails: () => false });
  const texts = () => [full.row("s")?.text, brief.row("s")?.text];
  expect(texts()).toEqual([undefined, undefined]);
  send(running("r"));
  expect(texts()).toEqual(["3m", "Working"]);
  send(first);
  expect(texts()).toEqual(["~7m", "Working ~7m"]);
  expect(full.row("s")?.tooltip).toBe("3m elapsed");
  expect(full.row("s")).toBe(full.row("s"));

  const changed = vi.fn();
  const stop = full.subscribe(changed);
  vi.advanceTimersByTime(20_000);
  expect(changed).not.toHaveBeenCalled();
  vi.advanceTimersByTime(20_000);
  expect(changed).toHaveBeenCalled();
  stop();
  expect(vi.getTimerCount()).toBe(0);
});
