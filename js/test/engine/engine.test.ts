import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { createEngine, createRunStore, type Host, type Run } from "../../src/engine/index.js";
import { serve } from "../browser.js";
import { inventedRuns, wasm, wasmBytes, wasmUrl } from "./fixtures.js";

const known = { remaining_items: 3, avg_run_minutes: 10 };
const fails = (code: string, words: RegExp) => ({ name: "EtaError", code, message: expect.stringMatching(words) });

test("the .wasm is at most 1,700,000 bytes gzipped", () => {
  const gzipped = execFileSync("gzip", ["-9"], { input: wasmBytes, maxBuffer: wasmBytes.length });
  expect(gzipped.length).toBeLessThanOrEqual(1_700_000);
});

describe("loading", () => {
  test("takes a path, a URL, bytes and a Response of any type", async () => {
    const site = await serve({ "/eta.wasm": wasmBytes, "/untyped": wasmBytes });
    onTestFinished(site.close);
    const places = [fileURLToPath(wasmUrl), wasmUrl, wasmUrl.href, `${site.url}eta.wasm`];
    for (const source of [...places, wasmBytes, new Uint8Array(wasmBytes).buffer, fetch(`${site.url}untyped`)]) {
      const engine = await createEngine({ wasm: source });
      expect((await engine.estimate(known)).status).toBe("ok");
    }
  });

  test("names the place of a file that is missing or is a page", async () => {
    const site = await serve({});
    onTestFinished(site.close);
    await expect(createEngine({ wasm: `${site.url}x.wasm` })).rejects.toMatchObject(
      fails("load_failed", /x\.wasm.*404/),
    );
    await expect(createEngine({ wasm: site.url })).rejects.toMatchObject(fails("load_failed", /eta-kit\/eta\.wasm/));
  });

  test("refuses another ABI version by name", async () => {
    const header = [0, 97, 115, 109, 1, 0, 0, 0];
    const name = [...Buffer.from("eta_abi_version")];
    const [type, declaration] = [
      [1, 5, 1, 96, 0, 1, 127],
      [3, 2, 1, 0],
    ];
    const [exported, givesSeven] = [
      [7, name.length + 4, 1, name.length, ...name, 0, 0],
      [10, 6, 1, 4, 0, 65, 7, 11],
    ];
    const seventh = new Uint8Array([header, type, declaration, exported, givesSeven].flat());
    await expect(createEngine({ wasm: seventh })).rejects.toMatchObject(fails("abi_version", /version 7.*version 1/));
    const empty = new Uint8Array(header);
    await expect(createEngine({ wasm: empty })).rejects.toMatchObject(fails("abi_version", /no eta_abi_version/));
  });
});

describe("host functions", () => {
  test("the clock and zone are the platform's", async () => {
    const answer = await (await createEngine({ wasm })).estimate(known);
    expect(Math.abs(Date.parse(answer.as_of) - Date.now())).toBeLessThan(60_000);
    expect(answer.timezone).toBe(Intl.DateTimeFormat().resolvedOptions().timeZone);
  });

  test("overlapping async calls each append once and get their own reply", async () => {
    const stored: Run[] = [];
    const host: Host = {
      now: () => sleep(1, new Date()),
      runs: ({ lane = "" }) => sleep(20 - lane.length).then(() => stored.filter((run) => run.lane === lane)),
      appendRun: (run) => sleep(run.lane.length % 5).then(() => stored.push(run)),
    };
    const engine = await createEngine({ wasm, host });
    const lanes = Array.from({ length: 12 }, (_, i) => "x".repeat(i + 1));
    const replies = await Promise.all(
      lanes.map((lane) => engine.recordRun({ lane, duration_minutes: lane.length, ok: true })),
    );
    expect(stored.map((run) => run.lane).sort()).toEqual(lanes);
    expect(replies.map(({ lane, stats }) => [lane, stats.runs_total, stats.median_run_minutes])).toEqual(
      lanes.map((lane) => [lane, 1, lane.length]),
    );
  });

  test("a sync append is not repeated when a later function is async", async () => {
    const stored: Run[] = [];
    const engine = await createEngine({
      wasm,
      host: { runs: async () => stored, appendRun: (run) => stored.push(run) },
    });
    await engine.recordRun({ lane: "ci", duration_minutes: 2, ok: true });
    expect(stored).toHaveLength(1);
  });

  test("one may call the engine", async () => {
    const content = "lane,started_at,duration_seconds\nci,2020-01-05T09:00:00Z,60\n";
    const host: Host = { runs: async () => (await engine.parseRuns({ content })).runs };
    const engine = await createEngine({ wasm, host });
    expect((await engine.history({})).lanes.ci?.runs_total).toBe(1);
  });

  test.each<[string, () => unknown, RegExp]>([
    ["throws", () => JSON.parse("{"), /JSON/],
    ["rejects", () => Promise.reject(new Error("the database is down")), /the database is down/],
    ["returns nothing", async () => {}, /returned nothing/],
    ["returns no list", () => ({ data: [] }), /list of runs/],
    ["returns NaN", () => [{ lane: "ci", started_at: 1, duration_seconds: Number.NaN }], /duration_seconds is NaN/],
  ])("one that %s fails its call alone", async (_, runs, words) => {
    const engine = await createEngine({ wasm, host: { runs } as Host });
    await expect(engine.history({})).rejects.toMatchObject(fails("host_error", words));
    expect((await engine.estimate(known, { overrides: { runs: [] } })).status).toBe("ok");
  });
});

test("a bad request rejects with its cause", async () => {
  const engine = await createEngine({ wasm });
  await expect(engine.estimate({ remaining_items: -1 })).rejects.toMatchObject(
    fails("invalid_argument", /remaining_items/),
  );
  await expect(engine.estimate({ ...known, lanes: Number.NaN })).rejects.toMatchObject(
    fails("invalid_argument", /lanes is NaN/),
  );
});

/** The real module, with its memory limited to 32 MiB. */
function cramped(): Buffer {
  for (let at = 8; ; ) {
    const start = at++;
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      const byte = wasmBytes.readUInt8(at++);
      size |= (byte & 127) << shift;
      more = byte > 127;
    }
    if (wasmBytes[start] === 5) {
      const memory = [1, 1, ...wasmBytes.subarray(at + 2, at + size), 0x80, 4];
      return Buffer.concat([
        wasmBytes.subarray(0, start),
        Buffer.from([5, memory.length, ...memory]),
        wasmBytes.subarray(at + size),
      ]);
    }
    at += size;
  }
}

test("an instance that runs out of memory is replaced, also for calls that were waiting", async () => {
  const engine = await createEngine({ wasm: cramped(), host: { runs: () => sleep(5, inventedRuns("ci", 9)) } });
  const waiting = engine.history({});
  const tooLarge = engine.parseRuns({ content: "x".repeat(20 << 20) });
  const next = engine.estimate(known);
  await expect(tooLarge).rejects.toMatchObject(fails("trapped", /out of memory/));
  expect((await waiting).lanes.ci?.runs_total).toBe(9);
  expect((await next).status).toBe("ok");
});

describe("the run store", () => {
  test("keeps each lane's newest runs, and an id once", async () => {
    const store = createRunStore({ maxRunsPerLane: 5 });
    const runs = inventedRuns("a/ci", 8);
    await store.add([...runs].reverse());
    const once = { lane: "b", started_at: "2020-01-01T01:00:00+01:00", duration_seconds: 5, id: "1" };
    await Promise.all([store.appendRun(once), store.appendRun(once)]);
    expect(await store.runs({ prefix: "a/" })).toEqual(runs.slice(3));
    await store.clear({ lane: "a/ci" });
    expect(await store.runs()).toEqual([{ ...once, started_at: 1577836800, success: true }]);
  });

  test.each([
    { started_at: 1_799_150_400_000 },
    { started_at: "5/1/2027" },
    { duration_seconds: -1 },
    { success: "no" },
    { lane: " " },
  ])("refuses a list with %j whole", async (fault) => {
    const store = createRunStore();
    const [run] = inventedRuns("ci", 1);
    const words = new RegExp(`Run 2 .*${Object.keys(fault)}`);
    await expect(store.add([run, { ...run, ...fault }] as Run[])).rejects.toMatchObject(
      fails("invalid_argument", words),
    );
    expect(await store.runs()).toEqual([]);
  });
});
