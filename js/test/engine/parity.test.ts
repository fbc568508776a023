import { expect, test } from "vitest";
import { startCore } from "../../src/engine/core.js";
import { createEngine, type Engine, type Ops } from "../../src/engine/index.js";
import { recordedCases, wasm } from "./fixtures.js";

const cases = recordedCases();

test("every case gives the recorded bytes in Node", async () => {
  const core = await startCore(wasm);
  expect(cases.length).toBeGreaterThan(100);
  for (const { name, request, reply } of cases) expect(await core(request, {}), name).toBe(reply);
});

test("every case that has an answer gives it through async host functions too", async () => {
  const core = await startCore(wasm);
  for (const { name, request, reply } of cases.filter(({ reply }) => !reply.startsWith('{"error"'))) {
    const { world, ...rest } = JSON.parse(request);
    const runs = world.runs ?? [];
    const host = {
      now: async () => new Date(typeof world.now === "number" ? world.now * 1000 : world.now),
      timezone: async () => world.timezone,
      runs: async () => runs,
      appendRun: async (run: unknown) => runs.push(run),
      ...(world.kanban && { kanban: async () => world.kanban }),
      ...(world.cron && { cron: async () => world.cron }),
    };
    const overrides = { ...(!world.timezone && { timezone: null }), ...rest.overrides };
    expect(await core(JSON.stringify({ ...rest, overrides }), host), name).toBe(reply);
  }
});

// An op that types.ts gains must be listed here to compile, and must then have its method to pass.
const methods: Record<keyof Ops, keyof Engine> = {
  estimate: "estimate",
  record_run: "recordRun",
  history: "history",
  command: "command",
  backtest: "backtest",
  board: "board",
  kanban_sample: "kanbanSample",
  live_step: "liveStep",
  parse_runs: "parseRuns",
  estimate_file: "estimateFile",
};

test("every op that the core knows has a method that sends it", async () => {
  const engine = await createEngine({ wasm });
  const refusal = await engine.call({ op: "?" } as never).catch((error) => error.message);
  expect(String(refusal).split("choose from ")[1]?.split(", ")).toEqual(Object.keys(methods));
  for (const [op, method] of Object.entries(methods)) {
    const found = cases.find(({ request, reply }) => JSON.parse(request).op === op && !reply.startsWith('{"error"'));
    const { args, op: _, ...context } = JSON.parse(found?.request ?? "{}");
    expect(await engine[method](args, context), op).toEqual(JSON.parse(found?.reply ?? "null"));
  }
});
