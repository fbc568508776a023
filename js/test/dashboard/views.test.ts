import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { itemsOf } from "../../dashboard/items.js";
import { giveBoard, newPage, startEta, textOf } from "./harness.js";

const ANSWER = '[aria-label="The answer"]';
const TIMELINE = '[aria-label="Timeline"]';

const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const addressOf = (page: Page) => expect.poll(() => new URL(page.url()).hash);

function nextQuestion(page: Page): Promise<unknown> {
  const asked = page.waitForRequest((request) => request.postDataJSON()?.op === "estimate");
  return asked.then((request) => request.postDataJSON().args);
}

test("a question is about a lane, an assignee or a cron job, and never several", async () => {
  const { url } = await startEta({ lanes: ["build"] });
  const page = await newPage();
  await page.goto(`${url}#estimate`);
  await page.locator(ANSWER).waitFor();
  await addressOf(page).toBe("#estimate?lane=build&remaining_items=10");
  await page.getByText("More options", { exact: true }).click();
  for (const [label, name] of Object.entries({
    "Cron job": "cron_job",
    "Kanban assignee": "kanban_assignee",
    Lane: "lane",
  })) {
    const question = nextQuestion(page);
    await field(page, label).fill("x");
    expect(await question).toEqual({ [name]: "x", curve: true, timeline: false });
    await addressOf(page).toBe(`#estimate?${name}=x`);
  }
  await page.goto(`${url}#estimate?lane=build&cron_job=x`);
  await addressOf(page).toBe("#estimate?cron_job=x");
});

test("all that the address asks is shown in the form", async () => {
  const { url } = await startEta({ lanes: ["build"] });
  const page = await newPage();
  await page.goto(`${url}#estimate?lane=build&remaining_items=3&retry_failures=no&success_rate=90%25`);
  await textOf(page, ANSWER).toContain("90%");
  expect(await page.getByLabel("Failed items").inputValue()).toBe("false");

  const question = nextQuestion(page);
  await page.goto(`${url}#estimate?kanban_assignee=writer&board=launch`);
  expect(await question).toMatchObject({ kanban_assignee: "writer", board: "launch" });
  expect(await field(page, "Kanban board").inputValue()).toBe("launch");
});

test("an idle cron job's figures are those of its next run", async () => {
  const { url } = await startEta();
  const page = await newPage();
  const now = Date.parse("2027-01-05T12:00:00Z") / 1000;
  const executions = Array.from({ length: 20 }, (_, i) => {
    const started_at = now - (i + 1) * 7200;
    return { status: "completed", claimed_at: started_at, started_at, finished_at: started_at + 600 + i };
  });
  const cron = { heartbeat_at: now, jobs: [{ id: "nightly", enabled: true, next_run_at: now + 3 * 3600, executions }] };
  await page.route("**/api/call", (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), overrides: { now, cron } } }),
  );
  await page.goto(`${url}#estimate?cron_job=nightly`);
  await textOf(page, `${ANSWER} dd`).toMatch(/^3:1\d\sPM\n3:\d\d\sPM$/);
});

test("an answer is dimmed until the next one has come", async () => {
  const { url } = await startEta({ lanes: ["build", "test"] });
  const page = await newPage();
  await page.goto(`${url}#estimate?lane=build`);
  await page.locator(`${ANSWER}:not(.stale)`).waitFor();
  const held = new Promise<() => Promise<void>>((hold) =>
    page.route("**/api/call", (route) => hold(() => route.continue())),
  );
  await field(page, "Lane").fill("test");
  const release = await held;
  expect(await page.locator(ANSWER).getAttribute("class")).toContain("stale");
  await release();
  await textOf(page, `${ANSWER}:not(.stale)`).toContain("test");
});

test("a refusal and an error point to fields by their labels, and leave the user's words alone", async () => {
  const { url } = await startEta();
  const page = await newPage();
  await page.goto(`${url}#estimate?lane=unseen&remaining_items=2`);
  await textOf(page, ANSWER).toContain("Fill in “Known run length”");
  await field(page, "At once").fill("remaining_items");
  await textOf(page, 'form [role="alert"]').toMatch(/^“At once” must .*remaining_items/);
});

test("a list of items takes the place of the count, and is drawn as a timeline", async () => {
  const { url } = await startEta({ lanes: ["build", "test"] });
  const page = await newPage({ viewport: { width: 360, height: 700 } });
  await page.goto(`${url}#estimate?lane=build`);
  await page.getByText("List the items").click();
  await page.getByLabel("Names").fill("<b>one</b>\n\n[chromium] two\nthree\n");
  await textOf(page, `${TIMELINE} tbody th`).toMatch(/^<b>one<\/b>.*\n\[chromium\] two.*\nthree.*$/);
  await expect.poll(() => page.locator(`${TIMELINE} [aria-label="rect"] > *`).count()).toBe(3);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);

  await page.getByLabel("Names").fill('[{"item": "make"}, {"item": "check", "lane": "test", "after": "make"}');
  await textOf(page, 'form [role="alert"]').toContain("broken JSON");
  await page.getByLabel("Names").press("End");
  await page.keyboard.type("]");
  await addressOf(page).toMatch(/%5D$/);
  await page.reload();
  await textOf(page, `${TIMELINE} .chart`).toMatch(/All items.*build.*test.*make.*check/);
  await textOf(page, `${TIMELINE} tbody th`).toBe("make deciding\ncheck deciding");
});

test("a list is names, a JSON list or JSON lines, and not a table", () => {
  expect(itemsOf(" \n")).toBeUndefined();
  expect(itemsOf("a, b\r\n 77 \r\n")).toEqual(["a, b", "77"]);
  expect(itemsOf('["a",\n{"item": "b"}]')).toEqual(["a", { item: "b" }]);
  expect(itemsOf('{"item": "a"}\n{"item": "b"}')).toEqual([{ item: "a" }, { item: "b" }]);
  expect(() => itemsOf("a\t5\nb\t6")).toThrow("several columns");
});

test("a session that waits for you comes first, and is in the title while others run", async () => {
  const { url, engine } = await startEta({ lanes: ["build"] });
  for (let i = 0; i <= 50; i++)
    await engine.live({ type: "start", sessionId: `s${i}`, lane: "build", label: `Job ${i}` });
  await engine.live({ type: "wait", sessionId: "s50" });
  const page = await newPage();
  await page.goto(url);
  await textOf(page, ".session:first-child .run-name").toBe("Job 50waiting for you");
  await expect.poll(() => page.title()).toBe("paused · Job 50 waits for you · eta");
});

test("a dead run is cleared after asking, and is not recorded; a lane is named once", async () => {
  const { url, engine } = await startEta({ lanes: ["build"] });
  await engine.live({ type: "start", sessionId: "s", lane: "build", label: "Dead", at: Date.now() - 60_000 });
  await engine.live({ type: "start", sessionId: "s", runId: "sub", parentId: "s", lane: "helper" });
  const page = await newPage();
  await page.goto(url);
  await textOf(page, '.run[data-depth="1"] .run-about').toBe("helper");
  for (const name of ["helper", "Dead"]) {
    await page.getByRole("button", { name: `Clear ${name}` }).click();
    await page.getByRole("button", { name: "Clear it" }).click();
    await textOf(page, ".run-name").not.toContain(name);
  }
  const { lanes } = await engine.history({});
  expect(Object.entries(lanes).map(([name, lane]) => [name, lane.runs_total])).toEqual([["build", 30]]);
});

test("a short run's length is given to the second", async () => {
  const { url, engine } = await startEta();
  for (let i = 0; i < 20; i++) await engine.recordRun({ lane: "lint", duration_minutes: 85 / 60, ok: true });
  const page = await newPage();
  await page.goto(url);
  await engine.live({ type: "start", sessionId: "s", lane: "lint", at: Date.now() - 68_000 });
  await textOf(page, ".run-progress").toMatch(/^1m \d+s of about 1m 2\ds/);
});

test("the board names its deciding tasks, finds one that waits, and takes a deadline", async () => {
  const { url } = await startEta();
  const page = await newPage();
  await giveBoard(page, ["coder"], 2);
  await page.goto(`${url}#board`);
  await textOf(page, "main").toContain("decided by “Part 0 for coder” (coder), then “Part 1 for coder” (coder).");
  await page.getByLabel("Find a task").fill("approve");
  await textOf(page, '[aria-label="Tasks"] tbody tr').toMatch(/^Approve coder.*no ETA$/);
  await page.getByLabel("Deadline").fill("20h");
  await textOf(page, ".lead").toMatch(/99%|100%/);
});

test("Back returns to the same place in a long list", async () => {
  const { url } = await startEta({ lanes: Array.from({ length: 30 }, (_, i) => `job-${i}`) });
  const page = await newPage();
  await page.goto(`${url}#lanes`);
  await page.getByRole("button", { name: "Show more" }).click();
  const link = page.locator(".lane").nth(22).getByRole("link", { name: "Estimate" });
  await link.scrollIntoViewIfNeeded();
  const scrolled = () => page.evaluate(() => scrollY);
  const place = await scrolled();
  await link.click();
  await page.locator(ANSWER).waitFor();
  expect(await scrolled()).toBe(0);
  await page.goBack();
  await expect.poll(scrolled).toBe(place);
  expect(await page.locator(".lane").count()).toBe(24);
});
