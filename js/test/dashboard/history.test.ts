// The Lanes and Backtest views.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import type { Run } from "../../src/types.js";
import { newPage, startEta, textOf } from "./harness.js";

const DAY = 86_400;

/** Invents a run of a lane on each of some days before today. */
function daily(lane: string, days: number, run: (daysAgo: number) => Partial<Run>): Run[] {
  const today = Math.floor(Date.now() / 1000 / DAY) * DAY;
  return Array.from({ length: days }, (_, i) => ({
    lane,
    started_at: today - (i + 1) * DAY,
    duration_seconds: 360,
    success: true,
    ...run(i + 1),
  }));
}

const card = (lane: string) => `.lane[aria-label="${lane}"]`;

test("a lane shows the figures of its estimate, whatever today's one run did", async () => {
  const { url, engine } = await startEta({ runs: daily("writer", 19, () => ({})) });
  await engine.recordRun({ lane: "writer", duration_minutes: 5 / 60, ok: false });
  const page = await newPage();
  await page.goto(`${url}#lanes`);
  await textOf(page, `${card("writer")} dd`).toBe("6 min\n6 min\n95%");
});

test("lanes are sorted by slow or failing and coloured by rate, and Back keeps the place", async () => {
  const runs = [
    ...daily("flaky", 10, (ago) => ({ success: ago % 5 === 1 })),
    ...daily("long", 10, (ago) => ({ duration_seconds: 7200, success: ago % 5 !== 3 })),
  ];
  const { url } = await startEta({ lanes: Array.from({ length: 30 }, (_, i) => `job-${i}`), runs });
  const page = await newPage({ viewport: { width: 1100, height: 700 } });
  await page.goto(`${url}#lanes`);
  await page.getByLabel("Sort by").selectOption("Slowest");
  await textOf(page, ".lane h2").toMatch(/^long\n/);
  await page.getByLabel("Sort by").selectOption("Most failing");
  await textOf(page, ".lane h2").toMatch(/^flaky\nlong\njob-/);
  const colours = await page.locator(".rate").evaluateAll((rates) => rates.map((rate) => getComputedStyle(rate).color));
  expect(new Set(colours.slice(0, 3)).size).toBe(3);

  await page.getByRole("button", { name: "Show more" }).click();
  const link = page.locator(".lane").nth(20).getByRole("link", { name: "Trend" });
  await link.scrollIntoViewIfNeeded();
  const top = () => link.evaluate((element) => Math.round(element.getBoundingClientRect().top));
  const before = await top();
  await link.click();
  await page.getByRole("region", { name: "Changes" }).waitFor();
  await page.goBack();
  await textOf(page, ".lane h2").toMatch(/^flaky\n/);
  await expect.poll(top).toBe(before);
});

test("a lane that has become slower says so, and names the item as text", async () => {
  const item = "<b>test</b>";
  const runs = [
    ...daily("ci", 42, () => ({ item: "build", duration_seconds: 21 * 60 })),
    ...daily("ci", 42, (ago) => ({ item, duration_seconds: (ago <= 21 ? 31 : 21) * 60 })),
  ];
  const { url } = await startEta({ runs });
  const page = await newPage({ viewport: { width: 340, height: 700 } });
  await page.goto(`${url}#lanes`);
  await textOf(page, `${card("ci")} .tag`).toBe("slower");
  await page.getByRole("link", { name: "Trend" }).click();
  await textOf(page, ".finding .lead").toMatch(/^Slower since about .*: a run averages 26 min, up from 21 min/);
  await textOf(page, ".finding li").toBe(`${item}: 31 min, up from 21 min; adds 5 min to the average`);
  await textOf(page, '[aria-label="By week"] tbody tr:last-child').toContain("26 min");
  await page.getByLabel("Period").selectOption("Month");
  await textOf(page, '[aria-label="By month"] tbody th').toMatch(/^\w{3} \d{4}\n/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);

  await page.goto(`${url}#lanes?lane=cii`);
  await textOf(page, ".notes").toContain('"ci"');
});

function watchReplays(page: Page) {
  const replays = { started: [] as string[], stopped: [] as string[] };
  const itemsOf = (body: string | null) => String(JSON.parse(body ?? "").items);
  page.on("request", (request) => {
    if (request.url().endsWith("/backtest")) replays.started.push(itemsOf(request.postData()));
  });
  page.on("requestfailed", (request) => {
    if (request.url().endsWith("/backtest")) replays.stopped.push(itemsOf(request.postData()));
  });
  return replays;
}

test("a backtest replays when asked, shows its progress and stops what is outdated", async () => {
  const { url } = await startEta({ runs: daily("ci", 1500, (ago) => ({ duration_seconds: 300 + ((ago * 37) % 90) })) });
  const page = await newPage();
  const replays = watchReplays(page);
  await page.goto(`${url}#backtest?items=400`);
  await textOf(page, ".replaying").toMatch(/^Replaying question \d+ of 1,000$/);
  await page.getByLabel("Items", { exact: true }).clear();
  await page.getByLabel("Items", { exact: true }).pressSequentially("002", { delay: 200 });
  expect(replays.started).toEqual(["400"]);
  await page.keyboard.press("Enter");
  await expect.poll(() => replays.stopped).toContain("400");
  await textOf(page, ".lead").toContain("replayed forecasts");
  expect(replays.started).toEqual(["400", "002"]);

  await page.getByLabel("Items", { exact: true }).fill("0");
  await page.locator(".stale .lead").waitFor();
  await page.getByRole("button", { name: "Replay" }).click();
  await textOf(page, '[role="alert"]').toContain("“Items”");
});

test("a backtest has a table by lane, and the choice of retries", async () => {
  const runs = daily("shards", 30, (ago) => ({ success: ago % 10 === 1 }));
  const { url } = await startEta({ lanes: ["writer"], runs });
  const page = await newPage();
  await page.goto(`${url}#backtest`);
  await textOf(page, ".notes").toContain("“Failed items”");
  await page.getByLabel("Failed items").selectOption("Count as done");
  await textOf(page, ".by-lane tbody :is(th, td:nth-child(2))").toBe("shards\n29\nwriter\n29");
  await page.getByRole("link", { name: "shards" }).click();
  await textOf(page, ".lead").toContain("In 29 replayed forecasts");
  expect(await page.getByLabel("Failed items").inputValue()).toBe("false");
});
