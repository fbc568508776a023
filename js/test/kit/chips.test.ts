// Both chips in a real browser, under a strict Content-Security-Policy. The React page is rendered on a server first.
// To test another version of React, set REACT_MODULES to a node_modules folder that holds it.
import { execFileSync } from "node:child_process";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import type { RunEstimateView, Signal } from "../../src/pure/index.js";
import { bundle, inFirefox, launch, type Site, serve } from "../browser.js";
import { MINUTE, NOW, problem, views } from "./views.js";

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });

const modules = process.env.REACT_MODULES;
const alias: Record<string, string> = modules ? { react: `${modules}/react`, "react-dom": `${modules}/react-dom` } : {};

const store = `
  import { createRunEstimates } from "eta-kit/headless";
  import { views } from "./js/test/kit/views.js";
  const store = createRunEstimates({ subscribe: (listener) => { globalThis.emit = listener; return () => {}; } });
  store.start();
  store.noteRows(Object.entries(views).map(([id, view]) => ({ id, runEstimates: [view] })));`;
const countTimers = `
  const timers = (globalThis.timers = new Set()), { setInterval: set, clearInterval: clear } = globalThis;
  globalThis.setInterval = (...args) => { const id = set(...args); timers.add(id); return id; };
  globalThis.clearInterval = (id) => { timers.delete(id); clear(id); };`;
const app = `import { App, renders } from "./js/test/kit/chips-app.js"; ${store}`;
const sources = {
  element: `import "eta-kit/element"; ${store} ${countTimers}
    for (const id in views) document.querySelector("#" + id + " eta-chip").store = store;
    document.querySelector("#given eta-chip").view = views.paused;
    globalThis.unmount = () => root.remove();`,
  react: `import { hydrateRoot } from "react-dom/client"; ${app} ${countTimers}
    const mounted = hydrateRoot(root, <App store={store} />);
    Object.assign(globalThis, { renders, unmount: () => mounted.unmount() });`,
};

async function markup(kind: keyof typeof sources): Promise<string> {
  const ids = [...Object.keys(views), "given"];
  if (kind === "element")
    return ids.map((id) => `<p id="${id}">${id} <eta-chip session-id="${id}"></eta-chip></p>`).join("");
  const source = `import { renderToString } from "react-dom/server"; ${app} console.log(renderToString(<App store={store} />));`;
  const input = await bundle({ source }, { alias, platform: "node", format: "cjs" });
  return execFileSync(process.execPath, { input, encoding: "utf8" }).trim();
}

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());

describe.each(["element", "react"] as const)("the %s chip", (kind) => {
  let site: Site;
  let page: Page;
  let errors: string[];
  let requests: string[];

  beforeAll(async () => {
    const html = `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">
      <meta name="viewport" content="width=device-width"><div id="root">${await markup(kind)}</div>
      <script type="module" src="/main.js"></script>`;
    const files = { "/": html, "/main.js": await bundle({ source: sources[kind] }, { alias }) };
    site = await serve(files, { "Content-Security-Policy": "default-src 'self'; require-trusted-types-for 'script'" });
  });
  afterAll(() => site.close());
  afterEach(async () => {
    await page.close();
    // A broken policy and a hydration mismatch both end up here.
    expect(errors).toEqual([]);
  });

  async function open(options: BrowserContextOptions = {}) {
    page = await browser.newPage(options);
    [errors, requests] = [[], []];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (request) => requests.push(new URL(request.url()).pathname));
    await page.clock.install({ time: NOW - MINUTE });
    await page.clock.pauseAt(NOW);
    await page.goto(site.url);
    await chip("live").waitFor();
  }
  const chip = (id: string) => page.locator(`#${id}`).getByRole("timer");
  const text = (id: string) => chip(id).locator(".eta-chip-text").textContent();
  const status = (id: string) => page.locator(`#${id}`).getByRole("status").textContent();
  const tooltip = () => page.getByRole("tooltip").allTextContents();
  const emit = (signal: Signal) => page.evaluate(`emit(${JSON.stringify(signal)})`);
  const send = (estimate: RunEstimateView) => emit({ type: "run:estimate", sessionId: estimate.runId, estimate });

  test("shows each state, with the elapsed time on hover, and loads no wasm", async () => {
    await open();
    const shown: Record<string, unknown[]> = {};
    for (const id of [...Object.keys(views), "given"].reverse()) {
      await chip(id).hover();
      const marks = await chip(id).getByRole("img").count();
      shown[id] = [await chip(id).getAttribute("data-state"), await text(id), marks, ...(await tooltip())];
      await page.mouse.move(600, 0);
    }
    expect(shown).toEqual({
      live: ["live", "~12m", 0, "3m elapsed"],
      paused: ["paused", "~13m", 0, "2m elapsed\nPaused, waiting for you"],
      given: ["paused", "~13m", 0, "2m elapsed\nPaused, waiting for you"],
      due: ["due", "almost done", 0, "3m elapsed\nAlmost done"],
      day: ["live", "24h+", 0, "3m elapsed"],
      over: ["over", "over", 0, "3m elapsed\nOver its estimate"],
      elapsed: ["elapsed", "3m", 0, "3m elapsed\nNo estimate yet"],
      problem: ["elapsed", "3m", 1, "3m elapsed\nCould not estimate (auth): The key was refused"],
      both: ["live", "~12m", 1, "3m elapsed\nThe model failed (auth): The key was refused"],
    });
    expect(requests.filter((path) => path !== "/favicon.ico")).toEqual(["/", "/main.js"]);
  });

  test("shows a batch's counts before its time, and announces none of them", async () => {
    await open();
    const batch = { done: 57, failed: 2, total: 200, share: 0.3, running: 8 };
    await send({ ...views.live, seq: 1, batch });
    const counts = chip("live").getByRole("img", { name: "57 of 200 done, 2 failed, 8 running" });
    expect(await counts.textContent()).toBe("57/200 (2 failed) \u00b7");
    expect([await text("live"), await status("live")]).toEqual(["~12m", "Counting down"]);
    await chip("live").focus();
    expect(await tooltip()).toEqual(["57 of 200 done, 2 failed, 8 running\n3m elapsed"]);
    await send({ ...views.live, seq: 2, batch: { ...batch, failed: 0, total: 0 } });
    expect(await chip("live").getByRole("img").textContent()).toBe("57 done \u00b7");
    await send({ ...views.live, seq: 3 });
    expect(await chip("live").getByRole("img").count()).toBe(0);
  });

  test("stops while paused, goes on from there, and shows the same after a reload", async () => {
    await open();
    await page.clock.runFor(2 * MINUTE);
    expect(await text("live")).toBe("~10m");
    await page.reload();
    expect(await text("live")).toBe("~10m");
    await send({ ...views.live, waitingSince: NOW + 2 * MINUTE });
    await page.clock.fastForward(30 * MINUTE);
    expect([await text("live"), await status("live")]).toEqual(["~10m", "Paused, waiting for you"]);
    await send({ ...views.live, waitMs: 30 * MINUTE });
    await page.clock.runFor(MINUTE);
    expect([await text("live"), await status("live")]).toEqual(["~9m", "Counting down"]);
  });

  test("counts by the server's clock, and goes when its run ends", async () => {
    await open();
    await emit({
      type: "sessions",
      now: NOW + 5 * MINUTE,
      sessions: [{ sessionId: "live", runEstimates: [views.live] }],
    });
    expect([await text("live"), await chip("due").count()]).toEqual(["~7m", 0]);
  });

  test("says that it is out of touch and why, unless it was given its view", async () => {
    await open();
    await emit({ type: "connection", connected: false, message: "The disk is full." });
    await chip("over").focus();
    expect([await chip("over").getAttribute("data-state"), await text("over"), ...(await tooltip())]).toEqual([
      "lost",
      "out of touch",
      "Out of touch: The disk is full.",
    ]);
    expect(await text("given")).toBe("~13m");
    if (kind === "react") expect(await page.textContent("#hooked")).toBe("out of touch");
    await emit({ type: "connection", connected: true });
    expect(await text("over")).toBe("over");
  });

  test("shares one timer, touches the page only when its text changes, and announces no tick", async () => {
    await open();
    await page.evaluate(`globalThis.changed = [];
      new MutationObserver((records) => changed.push(...records.map((record) => record.target.className)))
        .observe(document.querySelector("#live"), { subtree: true, childList: true, attributes: true, characterData: true })`);
    const renders = await page.evaluate("globalThis.renders?.count");
    await page.clock.runFor(20_000);
    expect(await page.evaluate("[timers.size, changed, globalThis.renders?.count]")).toEqual([1, [], renders]);
    await page.clock.runFor(MINUTE);
    expect(await page.evaluate("changed")).toEqual(["eta-chip-text"]);
    if (kind === "react") expect(await page.textContent("#hooked")).toBe("~11m");
    expect(await page.evaluate("unmount(), timers.size")).toBe(0);
  });

  test("opens its tooltip by keyboard and by a tap or click, inside a narrow screen, with markup as text", async () => {
    await open({ hasTouch: true, viewport: { width: 320, height: 480 } });
    await page.keyboard.press("Tab");
    expect(await tooltip()).toEqual(["3m elapsed"]);
    await page.keyboard.press("Escape");
    expect(await tooltip()).toEqual([]);

    const label = "<img src=x onerror=alert(1)>";
    await send({ ...views.both, label, problem: { ...problem, message: label.repeat(4) } });
    // Playwright cannot touch a page in Firefox.
    const press = inFirefox ? "click" : "tap";
    await chip("both")[press]();
    expect((await tooltip())[0]).toContain(label);
    expect(await status("both")).toContain(`${label}: `);
    expect(await page.locator("img").count()).toBe(0);
    const box = await page.getByRole("tooltip").boundingBox();
    expect(box && box.x >= 0 && box.x + box.width <= 320).toBe(true);
    await page.locator("html")[press]({ position: { x: 300, y: 5 } });
    expect(await tooltip()).toEqual([]);
  });

  test.each(["light", "dark"] as const)(
    "has a contrast of 4.5 on a %s page, and takes CSS variables",
    async (colorScheme) => {
      await open();
      await page.evaluate(`document.documentElement.style.colorScheme = "${colorScheme}"`);
      const ratios = await page.getByRole("timer").evaluateAll(contrasts, colorScheme === "dark" ? "#121212" : "#fff");
      expect(Math.min(...ratios)).toBeGreaterThan(4.5);
      const color = (id: string) => chip(id).evaluate((element) => getComputedStyle(element).color);
      expect(new Set(await Promise.all(["live", "paused", "over"].map(color))).size).toBe(3);
      if (process.env.SCREENSHOTS) {
        await page.setViewportSize({ width: 360, height: 420 });
        await chip("both").hover();
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${kind}-${colorScheme}.png` });
      }
      await page.evaluate(() => document.body.style.setProperty("--eta-warning", "rgb(1, 2, 3)"));
      expect(await color("over")).toBe("rgb(1, 2, 3)");
    },
  );
});

/** WCAG contrast ratios. It runs in the page, where a canvas blends the translucent colours. */
function contrasts(elements: Element[], pageColor: string): number[] {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  const paint = (color: string) => {
    canvas.fillStyle = color;
    canvas.fillRect(0, 0, 1, 1);
    const [r = 0, g = 0, b = 0] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return elements.map((element) => {
    const { color, backgroundColor } = getComputedStyle(element);
    paint(pageColor);
    const [back, front] = [paint(backgroundColor), paint(color)];
    return Math.max(back / front, front / back);
  });
}
