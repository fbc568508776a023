import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { giveBoard, newPage, startEta, textOf } from "./harness.js";

const VIEWS = ["running", "lanes", "estimate", "board", "backtest"];
const NETWORK_NOISE = /Failed to load resource/;
const ANSWER = '[aria-label="The answer"]';

const startRun = (lane: string, at: number) => ({ type: "start", sessionId: "s", lane, label: lane, at }) as const;

async function secondsWorked(page: Page): Promise<number> {
  const [, minutes, seconds = 0] = (await page.innerText(".run-progress")).match(/^(\d+)m(?: (\d+)s)?/) ?? [];
  return Number(minutes) * 60 + Number(seconds);
}

test("a session counts down with its subagent, pauses, resumes and ends", async () => {
  const { url, engine } = await startEta({ lanes: ["build"] });
  const page = await newPage();
  await page.goto(url);
  await page.getByText("Nothing is running").waitFor();
  await engine.live(startRun("build", Date.now() - 120_000));
  await textOf(page, ".eta-chip-text").toMatch(/^~[78]m$/);
  await expect.poll(() => page.title()).toMatch(/^~[78]m · build/);

  await engine.live({ type: "wait", sessionId: "s" });
  await page.locator('.eta-chip[data-state="paused"]').waitFor();
  const frozen = await secondsWorked(page);
  await page.waitForTimeout(2200);
  expect(await secondsWorked(page)).toBe(frozen);
  expect(await page.title()).toMatch(/^paused/);
  await engine.live({ type: "resume", sessionId: "s" });
  await expect.poll(() => secondsWorked(page)).toBeGreaterThan(frozen);

  await engine.live({ type: "start", sessionId: "s", runId: "sub", parentId: "s", label: "Review" });
  await textOf(page, '.run[data-depth="1"]').toContain("Review");
  await engine.live({ type: "finish", sessionId: "s" });
  await page.getByText("Nothing is running").waitFor();
});

test("a reload and a reconnect count from the same point, whatever the browser's clock says", async () => {
  const eta = await startEta({ lanes: ["build"] });
  const startedAt = Date.now() - 120_000;
  await eta.engine.live(startRun("build", startedAt));
  const page = await newPage({ expected: NETWORK_NOISE });
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  const drift = async () => Math.abs((await secondsWorked(page)) - (Date.now() - startedAt) / 1000);
  await page.goto(eta.url);
  await expect.poll(drift).toBeLessThan(2);
  const total = (await page.innerText(".run-progress")).replace(/.* of | · .*/g, "");

  await page.reload();
  await expect.poll(drift).toBeLessThan(2);

  await eta.stop();
  await textOf(page, '[role="alert"]').toContain("connection to eta serve is lost");
  await expect.poll(() => page.title()).toContain("Not connected");
  await page.getByRole("link", { name: "Lanes" }).click();
  await page.getByRole("button", { name: "Try again" }).waitFor();
  await eta.restart();
  await textOf(page, ".lane h2").toBe("build");
  await page.goBack();
  await expect.poll(drift).toBeLessThan(2);
  await textOf(page, ".run-progress").toContain(total);
  await textOf(page, '[role="alert"]').toBe("");
});

test("the estimate form answers as it is typed in, in the answer's zone, and survives a reload", async () => {
  const { url } = await startEta({ lanes: ["build"] });
  const page = await newPage({ timezoneId: "America/Lima" });
  await page.goto(`${url}#lanes`);
  await page.locator(".lane").getByRole("link", { name: "Estimate" }).click();
  await page.getByLabel("Items", { exact: true }).fill("3");
  await page.getByText("More options", { exact: true }).click();
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await page.getByLabel("Running for").fill("1m, 2m");
  await page.getByLabel("Deadline").fill("tomorrow 11pm");
  await textOf(page, ".chart").toMatch(/deadline \w+\s11:00\sPM →.*likely.*worst/);
  await textOf(page, ANSWER).toContain("Asia/Tokyo");

  await page.getByLabel("Items", { exact: true }).fill("three");
  await textOf(page, 'form [role="alert"]').toContain("“Items” must be a whole number");
  expect(await page.locator(`${ANSWER}.stale`).count()).toBe(1);
  await page.getByLabel("Items", { exact: true }).fill("4");
  await textOf(page, 'form [role="alert"]').toBe("");

  await page.reload();
  await textOf(page, ANSWER).toContain("Asia/Tokyo");
  expect(await page.getByLabel("Items", { exact: true }).inputValue()).toBe("4");
});

test("a late reply does not replace a newer one", async () => {
  const { url } = await startEta({ lanes: ["build"] });
  const page = await newPage();
  await page.goto(`${url}#estimate?lane=build&remaining_items=1`);
  await page.locator(ANSWER).waitFor();
  const held = new Promise<() => Promise<void>>((hold) =>
    page.route("**/api/call", (route) =>
      route.request().postDataJSON().args.lane === "late" ? hold(() => route.continue()) : route.continue(),
    ),
  );
  await page.getByLabel("Lane", { exact: true }).fill("late");
  const release = await held;
  await page.getByLabel("Deadline").fill("2h");
  await page.getByLabel("Lane", { exact: true }).fill("build");
  await textOf(page, ".chart").toContain("deadline");
  await Promise.all([page.waitForEvent("requestfinished"), release()]);
  await page.waitForTimeout(300);
  expect(await page.locator(".eta-answer").getAttribute("data-status")).toBe("ok");
});

test.each([
  ["running", "Nothing is running", "eta run"],
  ["lanes", "No runs yet", "eta import"],
  ["estimate", "No history to go by", "eta record"],
  ["board", "No board to forecast", "eta doctor"],
  ["backtest", "Too little history to replay", "eta import"],
])("an empty %s view says what fills it", async (view, title, command) => {
  const { url } = await startEta();
  const page = await newPage();
  await page.goto(`${url}#${view}`);
  await textOf(page, ".state h2").toBe(title);
  await textOf(page, ".state pre").toContain(command);
});

test("markup in a name stays text in every view", async () => {
  const name = "<img src=x onerror=alert(1)>";
  const { url, engine } = await startEta({ lanes: [name] });
  await engine.live(startRun(name, Date.now() - 60_000));
  const page = await newPage();
  await giveBoard(page, [name], 3);
  const shownAsText = async (selector: string) => {
    await textOf(page, selector).toContain(name);
    expect(await page.locator("img:not(.brand img)").count()).toBe(0);
  };
  await page.goto(url);
  await shownAsText(".run-name");
  expect(await page.title()).toContain(name);
  await page.getByRole("link", { name }).click();
  await shownAsText(".lane h2");
  await page.getByRole("link", { name }).click();
  await shownAsText(ANSWER);
  await page.goBack();
  await page.locator(".lane").getByRole("link", { name: "Backtest" }).click();
  await textOf(page, ".lead").toContain("replayed forecasts");
  expect(await page.getByLabel("Lane", { exact: true }).inputValue()).toBe(name);
  await page.getByRole("link", { name: "Board" }).click();
  await shownAsText(".chart");
  await shownAsText('[aria-label="Waiting on a person"]');
});

test("of hundreds of lanes only those shown are drawn", async () => {
  const { url } = await startEta({ lanes: Array.from({ length: 400 }, (_, i) => `job-${i}`) });
  const page = await newPage();
  await page.goto(`${url}#lanes`);
  const plots = () => expect.poll(() => page.locator(".chart svg").count());
  await plots().toBe(12);
  await page.getByRole("button", { name: "Show more" }).press("Enter");
  await plots().toBe(24);
  await page.getByLabel("Filter").fill("JOB-399");
  await textOf(page, ".lane h2").toBe("job-399");
  expect(await page.locator(".chart").getAttribute("aria-label")).toMatch(/^The last 30 runs took .* 3 failed/);
});

test("a board of 2,000 tasks is drawn whole, and can be searched", async () => {
  const { url } = await startEta();
  const page = await newPage();
  await giveBoard(page, ["coder", "tester", "writer", "editor"], 2000);
  await page.goto(`${url}#board`);
  await expect.poll(() => page.locator('.chart [aria-label="rect"] > *').count()).toBe(2000);
  await page.getByLabel("Deciding chain only").check();
  await textOf(page, '[aria-label="Tasks"] h2').toBe("Tasks 500");
  await page.getByLabel("Deciding chain only").uncheck();
  await page.getByLabel("Find a task").fill("part 1999");
  await textOf(page, '[aria-label="Tasks"] tbody th').toMatch(/^Part 1999 for editor[^\n]*$/);
});

test("a token is asked for, refused when wrong, and taken out of the address", async () => {
  const token = "an+invented/token+for+this+test=";
  const { url } = await startEta({ token });
  const page = await newPage({ expected: /401/ });
  await page.goto(url);
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await textOf(page, '[role="alert"]').toContain("refused");
  await page.getByLabel("Token").fill(` ${token} `);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing is running").waitFor();

  const linked = await newPage();
  await linked.goto(`${url}#token=${token}`);
  await linked.getByText("Nothing is running").waitFor();
  expect(linked.url()).not.toContain("token");
  await linked.reload();
  await linked.getByText("Nothing is running").waitFor();
});

test("every view of the demo fits a window that shrinks to a phone's, and asks no other host", async () => {
  const { url } = await startEta({ flags: ["--demo"] });
  const page = await newPage();
  const origins = new Set<string>();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  for (const view of VIEWS) {
    await page.setViewportSize({ width: 1100, height: 700 });
    await page.goto(`${url}#${view}`);
    await textOf(page, "h1").toMatch(new RegExp(view, "i"));
    await page.waitForSelector(view === "running" ? ".eta-chip" : ".chart svg");
    await page.setViewportSize({ width: 340, height: 700 });
    const widest = () => {
      const drawn = [...document.querySelectorAll(".chart svg")].map((svg) => Number(svg.getAttribute("width")));
      return Math.max(document.documentElement.scrollWidth, ...drawn);
    };
    await expect.poll(() => page.evaluate(widest), { message: view }).toBeLessThanOrEqual(340);
  }
  expect([...origins]).toEqual([new URL(url).origin]);
});
