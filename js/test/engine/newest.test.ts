import { expect, test } from "vitest";
import { createEngine } from "../../src/engine/index.js";
import { withoutUnusedRuns } from "../../src/engine/newest.js";
import type { Run } from "../../src/types.js";
import { inventedRuns, wasm } from "./fixtures.js";

const now = 1_799_150_400;

test("runs beyond the newest are left out, unless they are recent or to be counted", () => {
  const runs = inventedRuns("writer", 100, now);
  const query = { lane: "writer", newest: 10 };
  expect(withoutUnusedRuns(query, { runs })).toEqual({ runs: runs.slice(-10), more: true });
  expect(withoutUnusedRuns({ ...query, since: now - 600 * 30 }, { runs }).runs).toEqual(runs.slice(-30));
  expect(withoutUnusedRuns({ ...query, count: true }, { runs })).toEqual({ runs });
});

const spoilers: Record<string, (run: Run, i: number) => object> = {
  clean: () => ({}),
  "newest first": (_, i) => ({ started_at: now - 600 * (i + 1) }),
  tied: (_, i) => ({ started_at: now - 600 * (1 + (i % 3)) }),
  "in the future": (run, i) => ({ started_at: Number(run.started_at) + 1e7 * (i % 2) }),
  "times as text": (run) => ({ started_at: new Date(1000 * Number(run.started_at)).toISOString() }),
  "repeated ids": (_, i) => ({ id: String(i % 2800) }),
  "other lanes": (_, i) => ({ lane: ["writer", " writer", "reader"][i % 3] }),
};

test.each(Object.entries(spoilers))("a host that ignores queries gets the reply of a world: %s", async (_, spoil) => {
  const runs = inventedRuns("writer", 3000, now).map((run, i) => ({ ...run, ...spoil(run, i) }));
  const host = { now: () => new Date(1000 * now), timezone: () => "UTC", runs: () => runs };
  const engine = await createEngine({ wasm, host });
  const args = { lane: "writer", remaining_items: 24 };
  expect(await engine.estimate(args)).toEqual(await engine.estimate(args, { world: { now, timezone: "UTC", runs } }));
});
