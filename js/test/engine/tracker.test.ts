import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createEngine, createRunStore, createTracker, type Host, type TrackerOptions } from "../../src/engine/index.js";
import { createRunEstimates } from "../../src/headless/index.js";
import { inventedRuns, wasm } from "./fixtures.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const start = { type: "start", sessionId: "s", lane: "export" } as const;
const finish = { type: "finish", sessionId: "s" } as const;

async function setUp(options: Partial<TrackerOptions> = {}, host: Host = {}) {
  const store = createRunStore();
  await store.add(inventedRuns("export", 20));
  const tracker = createTracker({ engine: await createEngine({ wasm, host: { ...store, ...host } }), ...options });
  const estimates = createRunEstimates({ subscribe: tracker.subscribe });
  estimates.start();
  return { store, tracker, view: () => estimates.get({ sessionId: "s" }) };
}

test("a run is estimated by its own tick, pauses, and is recorded without the wait", async () => {
  const { store, tracker, view } = await setUp();
  await tracker.live(start);
  expect(view()).toMatchObject({ runId: "s" });
  expect(view()?.totalMs).toBeUndefined();
  await vi.advanceTimersByTimeAsync(11_000);
  expect(view()?.totalMs).toBeGreaterThan(250_000);
  await tracker.live({ type: "wait", sessionId: "s" });
  expect(view()?.waitingSince).toBe(Date.now());
  await vi.advanceTimersByTimeAsync(60_000);
  await Promise.all([tracker.live({ type: "resume", sessionId: "s" }), tracker.live(finish), tracker.live(finish)]);
  expect(view()).toBeUndefined();
  expect((await store.runs()).slice(20)).toMatchObject([{ lane: "export", duration_seconds: 11 }]);
});

test("numbers serve as ids, and name what their texts do", async () => {
  const { store, tracker } = await setUp();
  const send = (event: object) => tracker.live({ sessionId: 77, ...event } as never);
  await send({ type: "start", lane: "export" });
  await send({ type: "start", runId: 1, parentId: 77, callId: 2, lane: "helper" });
  await vi.advanceTimersByTimeAsync(20_000);
  await send({ type: "finish", runId: 1 });
  const paused = { sessionId: "77", runEstimates: [{ runId: "77", waitingSince: Date.now() }] };
  expect(await send({ type: "wait", waitId: 3 })).toMatchObject(paused);
  await send({ type: "resume", sessionId: "77", waitId: "3" });
  await send({ type: "finish" });
  expect((await tracker.sessions()).sessions).toEqual([]);
  expect([(await store.runs({ lane: "export" })).length, (await store.runs({ lane: "helper" })).length]).toEqual([
    21, 1,
  ]);
});

test("the run store takes the number 0 for its text", async () => {
  const store = createRunStore();
  const zero = 0 as never;
  const runs = inventedRuns("0", 2).map((run) => ({ ...run, id: zero, item: zero }));
  await store.add([...runs, ...inventedRuns("other", 1)]);
  expect(await store.runs({ items: [zero] })).toMatchObject([{ id: "0", item: "0" }]);
  await store.clear({ lane: zero });
  expect(await store.runs()).toMatchObject([{ lane: "other" }]);
});

test("a bad event is refused and the next is applied", async () => {
  const { tracker } = await setUp();
  await expect(tracker.live({ type: "start" } as never)).rejects.toThrow(/sessionId/);
  await tracker.live(start);
  expect((await tracker.sessions()).sessions).toMatchObject([{ sessionId: "s" }]);
});

test("a run that cannot be recorded still ends, and the caller is told", async () => {
  const { tracker, view } = await setUp({}, { appendRun: () => Promise.reject(new Error("storage is full")) });
  await tracker.live(start);
  await vi.advanceTimersByTimeAsync(5000);
  await expect(tracker.live(finish)).rejects.toThrow("storage is full");
  expect(view()).toBeUndefined();
});

test("the model is asked through the app's function, and its refusal reaches the view", async () => {
  const ask = vi.fn(async (_body: string) => new Response('{"error":"bad key"}', { status: 401 }));
  const { tracker, view } = await setUp({ ask });
  await tracker.live({ ...start, task: "Export the invented ledger", atOnce: true });
  await vi.waitFor(() => expect(view()?.problem?.reason).toBe("auth"), 10_000);
  expect(ask.mock.calls).toEqual([[expect.stringContaining("invented ledger"), expect.any(AbortSignal)]]);
});

test("a closed tracker has no timer and takes no event", async () => {
  const { tracker } = await setUp();
  await tracker.live(start);
  expect(vi.getTimerCount()).toBe(1);
  tracker.close();
  expect(vi.getTimerCount()).toBe(0);
  await expect(tracker.live(finish)).rejects.toThrow(/closed/);
});

test("runs that cannot be read are reported, and the countdown goes on", async () => {
  const onError = vi.fn();
  const runs = () => [{ lane: "export", started_at: Date.now(), duration_seconds: 60, success: true }];
  const { tracker, view } = await setUp({ onError }, { runs });
  await tracker.live({ ...start, atOnce: true });
  expect(onError.mock.calls).toMatchObject([[{ code: "host_error", message: expect.stringMatching(/milliseconds/) }]]);
  expect(view()).toMatchObject({ runId: "s" });
});
