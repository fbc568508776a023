// A chip in a real browser that follows a real eta serve, through what can go wrong between them.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContext, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { createHttpEngine } from "../../src/engine/index.js";
import { bundle, launch, type Site, serve } from "../browser.js";
import { startServer, token } from "../program.js";
import { MINUTE } from "./views.js";

const source = `
  import "eta-kit/element";
  import { createHttpEngine } from "eta-kit";
  import { createRunEstimates } from "eta-kit/headless";
  globalThis.engine = createHttpEngine(Object.fromEntries(new URLSearchParams(location.search)));
  globalThis.store = createRunEstimates(engine);
  store.start();
  root.innerHTML = '<eta-chip session-id="s"></eta-chip>';
  root.firstChild.store = store;`;

let browser: Browser;
let site: Site;
let context: BrowserContext;

beforeAll(async () => {
  site = await serve({ "/main.js": await bundle({ source }) });
  browser = await launch();
});
afterAll(() => Promise.all([browser?.close(), site?.close()]));
beforeEach(async () => {
  context = await browser.newContext();
});
afterEach(() => context.close());

/** A server on which session "s" has about 12 minutes to go. */
async function startRun() {
  const server = await startServer("--allow-origin", new URL(site.url).origin);
  const engine = createHttpEngine({ url: server.url, token });
  for (let i = 0; i < 10; i++) await engine.recordRun({ lane: "ci", duration_minutes: 12, ok: true });
  await engine.live({ type: "start", sessionId: "s", lane: "ci", atOnce: true });
  return { ...server, engine };
}

async function open(server: { url: URL }, typedToken = token): Promise<Page> {
  const page = await context.newPage();
  await page.goto(`${site.url}?${new URLSearchParams({ url: server.url.href, token: typedToken })}`);
  return page;
}

const chip = (page: Page) => expect.poll(async () => (await page.locator(".eta-chip-text").allTextContents()).join());
const connection = (page: Page) => expect.poll(() => page.evaluate("store.connection()"));

test("a chip whose server is killed is out of touch, and goes if its run has ended meanwhile", async () => {
  const server = await startRun();
  const page = await open(server);
  await chip(page).toBe("~12m");
  await server.stop();
  await chip(page).toBe("out of touch");
  await connection(page).toMatchObject({ state: "lost", code: "network" });
  expect(await page.getByRole("status").textContent()).toBe("Out of touch");
  await server.restart();
  await server.engine.live({ type: "finish", sessionId: "s" });
  await chip(page).toBe("");
  await connection(page).toEqual({ state: "live" });
});

test("a suspended server is noticed within 30 seconds, also by a page that opens then", async () => {
  const server = await startRun();
  await context.clock.install();
  const early = await open(server);
  await chip(early).toBe("~12m");
  server.child.kill("SIGSTOP");
  const late = await open(server);
  await connection(late).toEqual({ state: "connecting" });
  await context.clock.runFor(26_000);
  for (const page of [early, late]) {
    expect(await page.locator(".eta-chip-text").textContent()).toBe("out of touch");
    await connection(page).toMatchObject({ message: expect.stringContaining("suspended") });
  }
  server.child.kill("SIGCONT");
  for (const page of [early, late]) await chip(page).toBe("~12m");
});

test.each(["another-invented-token", "pasted\u2019token"])(
  "the wrong token %s is named as the cause",
  async (wrong) => {
    const page = await open(await startRun(), wrong);
    await connection(page).toMatchObject({ state: "lost", code: "unauthorized" });
    await page.getByRole("timer").hover();
    expect(await page.getByRole("tooltip").textContent()).toMatch(/^Out of touch: .*token/);
  },
);

test("a fault on the server is given in its own words", async () => {
  const server = await startRun();
  const page = await open(server);
  await chip(page).toBe("~12m");
  rmSync(join(server.home, "live"), { recursive: true });
  writeFileSync(join(server.home, "live"), "");
  const { message, code } = await server.engine.sessions().catch((error) => error);
  expect(code).toBe("host_error");
  await connection(page).toEqual({ state: "lost", code, message });
});

test("setting the viewer's clock does not move the countdown", async () => {
  await context.clock.install();
  const page = await open(await startRun());
  await chip(page).toBe("~12m");
  await context.clock.setSystemTime(Date.now() + 300 * MINUTE);
  await context.clock.runFor(2000);
  expect(await page.locator(".eta-chip-text").textContent()).toBe("~12m");
});

test("seven tabs all follow a run, and can still call the server", async () => {
  const server = await startRun();
  const pages: Page[] = [];
  while (pages.length < 7) pages.push(await open(server));
  for (const page of pages) await chip(page).toBe("~12m");
  expect(await pages[6]?.evaluate("engine.history({})")).toMatchObject({ lanes: { ci: { runs_total: 10 } } });
  await server.engine.live({ type: "wait", sessionId: "s" });
  for (const page of pages) await page.locator('[data-state="paused"]').waitFor();
  await server.engine.live({ type: "finish", sessionId: "s" });
  for (const page of pages) await chip(page).toBe("");
  await server.stop();
  for (const page of pages) await chip(page).toBe("out of touch");
});
