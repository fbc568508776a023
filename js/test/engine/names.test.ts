import { expect, test } from "vitest";
import { createEngine, createRunStore, createTracker, type Run } from "../../src/engine/index.js";
import { inventedRuns, wasm } from "./fixtures.js";

const names = { item: "intro", tags: { event: "push", frames: 240 }, batch: "monday" };
const [plain] = inventedRuns("ci", 1) as [Run];

async function setUp() {
  const store = createRunStore();
  return { store, engine: await createEngine({ wasm, host: store }) };
}

test("a recorded run and a tracked one reach the store with their names", async () => {
  const { store, engine } = await setUp();
  await engine.recordRun({ lane: "recorded", duration_minutes: 2, ok: true, ...names });
  const tracker = createTracker({ engine });
  await tracker.live({ type: "start", sessionId: "s", lane: "tracked", at: Date.now() - 5000, ...names });
  await tracker.live({ type: "finish", sessionId: "s" });
  tracker.close();
  expect(await store.runs()).toMatchObject([
    { lane: "recorded", ...names },
    { lane: "tracked", ...names },
  ]);
});

test("the store keeps the fields that it does not know, unless they would spoil an answer", async () => {
  const { store, engine } = await setUp();
  const own = { later: { deep: [1] }, onDone: () => {}, big: 1n, ID: 7, score: Number.NaN };
  await store.add([{ ...plain, ...own, batch: 8412 as never }]);
  expect(await store.runs()).toEqual([{ ...plain, later: { deep: [1] }, score: null, batch: "8412" }]);
  expect((await engine.history({})).lanes.ci?.runs_total).toBe(1);
});

test("the store answers a query for items, and never clears by one", async () => {
  const store = createRunStore();
  const wanted = ["a", "b"].map((lane) => ({ ...plain, lane, item: "intro" }));
  await store.add([...wanted, { ...plain, item: "outro" }, plain]);
  expect(await store.runs({ items: ["intro"] })).toEqual(wanted);
  expect(await store.runs({ lane: "b", items: ["intro"] })).toEqual(wanted.slice(1));
  await expect(store.clear({ items: ["intro"] })).rejects.toThrow(/whole lanes/);
  expect(await store.runs()).toHaveLength(4);
});

test.each(["x".repeat(130), "🎬".repeat(121), `${"x".repeat(118)}  tail`, "\u0085padded\u00a0"])(
  "the store and the core agree on the lane %j",
  async (lane) => {
    const { store, engine } = await setUp();
    await store.add(inventedRuns(lane, 3));
    const { stats } = await engine.recordRun({ lane, duration_minutes: 5, ok: true });
    expect(stats.runs_total).toBe(4);
    expect(await store.runs({ lane })).toHaveLength(4);
    await store.clear({ lane });
    expect(await store.runs()).toEqual([]);
  },
);

const manyTags = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`k${i}`, i]));

test.each<[string, unknown, boolean]>([
  ["32 tags", manyTags(32), true],
  ["33 tags", manyTags(33), false],
  ["16 kB", { k: "x".repeat(16_376) }, true],
  ["a byte more", { k: "x".repeat(16_377) }, false],
  ["text that the core escapes", { k: "<".repeat(3000) }, false],
  ["a boolean and a null", { draft: true, branch: null }, true],
  ["an app's own list of labels, which both pass over", ["push"], true],
  ["a nested object", { event: { name: "push" } }, false],
])("the store and the core agree on tags: %s", async (_, tags, taken) => {
  const { store, engine } = await setUp();
  const runs = [{ ...plain, tags }] as Run[];
  const outcomes = await Promise.allSettled([store.add(runs), engine.history({}, { overrides: { runs } })]);
  expect(outcomes.map(({ status }) => status === "fulfilled")).toEqual([taken, taken]);
});

test("the store gives only the newest runs where a list can say so, and the answers stay the same", async () => {
  const { store } = await setUp();
  await store.add([...inventedRuns("ci", 1500), ...inventedRuns("docs", 700)]);
  const all = await store.runs();
  const latest = Math.max(...all.map((run) => run.started_at));
  expect(await store.runs({ lane: "ci", newest: 40 })).toHaveLength(40);
  expect(await store.runs({ lane: "ci", newest: 40, since: 1 })).toHaveLength(1500);
  expect(await store.runs({ lanes: [] })).toEqual([]);
  await expect(store.clear({ batch: "monday" })).rejects.toThrow("whole lanes");
  await expect(store.clear({ lane: "ci", until: 1 })).rejects.toThrow("whole lanes");

  const now = () => new Date((latest + 3 * 86_400) * 1000);
  const sparing = await createEngine({ wasm, host: { now, runs: store.runs } });
  const ignoring = await createEngine({ wasm, host: { now, runs: () => all } });
  for (const args of [{ lane: "ci" }, { lane: "ci", method: "formula" as const }, { lane: "painting" }]) {
    const question = { ...args, remaining_items: 3 };
    expect(await sparing.estimate(question)).toEqual(await ignoring.estimate(question));
  }
});
