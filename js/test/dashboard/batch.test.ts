import { expect, test } from "vitest";
import { newPage, startEta, textOf } from "./harness.js";

test("a batch is one row, whose bar and counts follow its items", async () => {
  const { url, engine } = await startEta({ lanes: ["eval"] });
  const page = await newPage({ viewport: { width: 360, height: 700 } });
  await page.goto(url);
  await engine.live({ type: "start", sessionId: "b", lane: "eval", label: "Nightly <b>", total: 20 });
  await textOf(page, ".run-counts").toBe("0 of 20 done");

  await engine.live({ type: "item", sessionId: "b", item: "one", tookMs: 600_000 });
  await engine.live({ type: "item", sessionId: "b", item: "two", tookMs: 600_000, outcome: "failed" });
  for (const item of ["<i>three</i>", "four"]) {
    await engine.live({ type: "start", sessionId: item, lane: "eval", batch: "b", item });
  }
  await textOf(page, ".run-counts").toBe("2 of 20 done, 1 failed, 2 running");
  expect(await page.locator(".run").count()).toBe(1);
  await textOf(page, ".run-items").toContain("<i>three</i>");
  await textOf(page, ".eta-chip-text").toMatch(/^~\d/);
  const bar = page.getByRole("progressbar", { name: "Nightly <b>" });
  await expect.poll(async () => Number(await bar.getAttribute("aria-valuenow"))).toBeGreaterThan(5);
  expect(await bar.getAttribute("aria-valuetext")).toMatch(/^\d+%, 2 of 20 done, 1 failed, 2 running$/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);

  for (const sessionId of ["<i>three</i>", "four", "b"]) await engine.live({ type: "finish", sessionId });
  await page.getByText("Nothing is running").waitFor();
});

test("the demo shows a batch", async () => {
  const { url } = await startEta({ flags: ["--demo"] });
  const page = await newPage();
  await page.goto(url);
  await textOf(page, ".run-counts").toMatch(/^\d+ of 40 done, \d+ failed$/);
});
