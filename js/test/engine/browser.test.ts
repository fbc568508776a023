import type { Browser, BrowserContext, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import type { RunStore, SessionRow, Tracker, WasmEngine } from "../../src/engine/index.js";
import { bundle, launch, type Site, serve } from "../browser.js";
import { inventedRuns, recordedCases, wasmBytes } from "./fixtures.js";

/** What the page below offers to the tests. */
declare const app: {
  engine: WasmEngine;
  store: RunStore;
  tracker: Tracker;
  shown(): SessionRow[];
  replies(requests: string[]): Promise<string[]>;
};

const replies = `
  import { startCore } from "./js/src/engine/core.ts";
  import { loadModule } from "./js/src/engine/module.ts";
  async function replies(requests) {
    const core = await startCore(await loadModule());
    return Promise.all(requests.map((request) => core(request, {})));
  }`;
const main = `${replies}
  import { createEngine, createRunStore, createTracker } from "eta-kit";
  import { createRunEstimates } from "eta-kit/headless";
  const engine = await createEngine();
  const tracker = createTracker({ engine });
  const estimates = createRunEstimates({ subscribe: tracker.subscribe });
  estimates.start();
  window.app = { engine, tracker, replies, store: createRunStore(), shown: estimates.sessions };`;
const worker = `${replies}
  import { createEngine } from "eta-kit";
  onmessage = async ({ data }) => postMessage(data ? await replies(data) : await (await createEngine()).history({}));`;

let browser: Browser;
let site: Site;
let context: BrowserContext;

beforeAll(async () => {
  // With nothing external, an import of Node's would fail the bundle.
  const forBrowsers = (source: string) => bundle({ source }, { external: [] });
  site = await serve({
    "/main.js": await forBrowsers(main),
    "/worker.js": await forBrowsers(worker),
    "/eta.wasm": wasmBytes,
  });
  browser = await launch();
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));
beforeEach(async () => {
  context = await browser.newContext({ timezoneId: "Asia/Kathmandu" });
});
afterEach(() => context.close());

async function load(page?: Page): Promise<Page> {
  const tab = page ?? (await context.newPage());
  await tab.goto(site.url);
  await tab.waitForFunction("window.app");
  return tab;
}

function inWorker(message: string[] | null) {
  const thread = new Worker("/worker.js", { type: "module" });
  thread.postMessage(message);
  return new Promise((resolve) => thread.addEventListener("message", ({ data }) => resolve(data)));
}

test("every case gives the recorded bytes in a page and in a Worker", async () => {
  const cases = recordedCases();
  const [requests, recorded] = [cases.map(({ request }) => request), cases.map(({ reply }) => reply)];
  const page = await load();
  expect(await page.evaluate((all) => app.replies(all), requests)).toEqual(recorded);
  expect(await page.evaluate(inWorker, requests)).toEqual(recorded);
  const answer = await page.evaluate(() => app.engine.estimate({ remaining_items: 1, avg_run_minutes: 5 }));
  expect(answer.as_of).toMatch(/\+05:45$/);
});

test("runs that two tabs record at once are all there after a reload, and in a Worker", async () => {
  const [first, second] = [await load(), await load()];
  const record = async () => {
    await Promise.all(
      Array.from({ length: 20 }, () => app.engine.recordRun({ lane: "ci", duration_minutes: 1, ok: true })),
    );
  };
  await Promise.all([first.evaluate(record), second.evaluate(record)]);
  const forty = { lanes: { ci: { runs_total: 40 } } };
  expect(await (await load(first)).evaluate(() => app.engine.history({}))).toMatchObject(forty);
  expect(await first.evaluate(inWorker, null)).toMatchObject(forty);
});

test("a run survives a reload, shows in another tab, and is recorded once when both finish it", async () => {
  const [first, second] = [await load(), await load()];
  const shown = (page: Page) => expect.poll(() => page.evaluate(() => app.shown()));
  await first.evaluate((runs) => app.store.add(runs), inventedRuns("export", 20));
  const row = await first.evaluate(() =>
    app.tracker.live({ type: "start", sessionId: "s", lane: "export", atOnce: true }),
  );
  expect(row.runEstimates[0]?.totalMs).toBeGreaterThan(250_000);
  await shown(second).toEqual([row]);
  await shown(await load(first)).toEqual([row]);
  const finish = () => app.tracker.live({ type: "finish", sessionId: "s" });
  await Promise.all([first.evaluate(finish), second.evaluate(finish)]);
  await shown(first).toEqual([]);
  await shown(second).toEqual([]);
  expect(await second.evaluate(() => app.store.runs())).toHaveLength(21);
});

test("a saved session that cannot be read is dropped", async () => {
  const page = await load();
  await page.evaluate(async () => {
    await app.tracker.sessions(); // By now the tracker has made its database.
    const opening = indexedDB.open("eta:sessions");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const writing = opening.result.transaction("values", "readwrite");
    writing.objectStore("values").put({ version: 99, sessionId: "s", runs: [] }, "s");
    await new Promise((resolve) => writing.addEventListener("complete", resolve));
  });
  const row = await (await load(page)).evaluate(() => app.tracker.live({ type: "start", sessionId: "s", lane: "ci" }));
  expect(row.runEstimates).toHaveLength(1);
});

test("runs that an earlier version stored under a long lane name are found, and forgotten", async () => {
  const lane = "x".repeat(130);
  const page = await load();
  const counts = await page.evaluate(
    async ({ lane, runs }) => {
      await app.store.runs(); // makes the database
      await new Promise((resolve) => {
        const opening = indexedDB.open("eta:runs");
        opening.onsuccess = () => {
          const writing = opening.result.transaction("values", "readwrite");
          writing.objectStore("values").put(runs, lane);
          writing.oncomplete = resolve;
        };
      });
      await app.store.add(runs);
      const { stats } = await app.engine.recordRun({ lane, duration_minutes: 5, ok: true });
      await app.store.clear({ lane });
      return [stats.runs_total, (await app.store.runs()).length];
    },
    { lane, runs: inventedRuns(lane, 3).map((run, i) => ({ ...run, id: `run-${i}` })) },
  );
  expect(counts).toEqual([4, 0]);
});
