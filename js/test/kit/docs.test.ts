import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bundle, launch, root, serve } from "../browser.js";
import { MINUTE, NOW } from "./views.js";

const manual = readFileSync(join(root, "docs/kit.md"), "utf8");

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
}, 60_000);
afterAll(() => browser.close());

test.each(["js", "jsx"])(
  "the %s block of docs/kit.md ticks, pauses and outlives a reload",
  { timeout: 90_000 },
  async (language) => {
    const block = manual.split(`\`\`\`${language}\n`)[1]?.split("\n```")[0] ?? "";
    expect(block.split("\n").length).toBeLessThanOrEqual(15);
    const site = await serve({
      "/main.js": await bundle({ source: `${block}\nglobalThis.tracker = tracker;` }),
      "/eta.wasm": readFileSync(join(root, "js/dist/eta.wasm")),
    });
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    const shows = (text: string) => page.getByRole("timer").getByText(text, { exact: true }).waitFor();
    const send = (type: string) => page.evaluate(`tracker.live({ type: "${type}", sessionId: "build-42" })`);
    const pass = async (minutes: number) => page.clock.setFixedTime(NOW + minutes * MINUTE);
    try {
      await pass(0);
      await page.goto(site.url);
      await shows("~12m");
      await pass(3);
      await shows("~9m");
      await page.reload();
      await shows("~9m");
      await send("wait");
      expect(await page.getByRole("timer").getAttribute("data-state")).toBe("paused");
      await pass(33);
      await send("resume");
      await pass(34);
      await shows("~8m");
      await send("finish");
      expect(await page.getByRole("timer").count()).toBe(0);
      expect(errors).toEqual([]);
    } finally {
      await site.close();
    }
  },
);
