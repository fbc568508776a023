// The built example, opened from disk.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { launch, root } from "../browser.js";
import { program, scratch } from "../program.js";
import { MINUTE, NOW } from "./views.js";

const folder = join(scratch, "example");
const errors: string[] = [];
let browser: Browser;
let page: Page;

/** A question outlasts its file, so a test that types one ends with this. */
const open = async () => void (await page.goto(pathToFileURL(join(folder, "index.html")).href));

beforeAll(async () => {
  execFileSync(process.execPath, [join(root, "js/example/build.mjs"), folder]);
  browser = await launch();
  page = await browser.newPage({ timezoneId: "UTC" });
  await page.clock.setFixedTime(NOW);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await open();
});
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(() => browser?.close());

const csv = (lane: string, date = "2025-01-02") =>
  `lane,start,seconds\r\n${[1, 2, 3, 4, 5].map((hour) => `${lane},${date} 0${hour}:00,600\r\n`).join("")}`;
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const lanes = () => page.locator("#lane option").allTextContents();
const forecast = () => page.locator('.eta-answer[data-status="ok"]').waitFor();
const settled = () => expect.poll(() => page.locator('[aria-busy="true"]').count()).toBe(0);

/** Presses keys, since React does not hear Playwright's `fill` in Firefox. */
async function type(label: string, text: string) {
  await page.getByLabel(label).selectText();
  await page.keyboard.type(text);
}

/** Checks the page's answer against that of `eta estimate --runs`. */
async function expectAnswerOf(name: string, content: string, ...flags: string[]) {
  writeFileSync(join(scratch, name), content);
  const args = ["estimate", "--json", "--now", new Date(NOW).toISOString(), "--runs", join(scratch, name), ...flags];
  const env = { HOME: scratch, ETA_HOME: scratch, TZ: "UTC" };
  const { answer, rests_on } = JSON.parse(execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" }));
  await settled();
  const shown = await page.locator(".eta-answer").textContent();
  expect(shown).toContain(answer);
  expect(shown).toContain(rests_on ?? answer);
}

async function choose(name: string, content: Buffer | string) {
  await page.getByLabel("File of runs").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await page.getByRole("heading", { name }).waitFor();
}

test("the sample gives a forecast for each lane, and says what was skipped", async () => {
  onTestFinished(open);
  await page.getByRole("button", { name: "sample" }).click();
  await forecast();
  expect(await lanes()).toEqual(["build", "flaky-tests", "render"]);
  expect(await page.getByText("Skipped 3: cancelled").count()).toBe(1);
  await page.selectOption("#lane", "flaky-tests");
  await type("Deadline", "1h");
  await type("Items", "login\ncheckout\nsearch");
  await page.locator(".timeline svg").waitFor();
  await page.locator(".eta-answer", { hasText: "flaky-tests" }).waitFor();
  for (const colorScheme of ["light", "dark"] as const) {
    for (const width of [1100, 360]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
      const shots = process.env.SCREENSHOTS;
      if (shots) await page.screenshot({ path: `${shots}/example-${colorScheme}-${width}.png`, fullPage: true });
    }
  }
  const retrying = await page.locator(".eta-answer").textContent();
  await page.getByLabel("Retry failures").selectOption("no");
  await expect.poll(() => page.locator(".eta-answer").textContent()).not.toBe(retrying);
  await type("Runs to do", "many");
  expect(await page.getByRole("alert").textContent()).toContain("“Runs to do”");
});

test.each([
  ["bom.csv", `\ufeff${csv("café")}`],
  ["utf16le.csv", utf16(`\ufeff${csv("café")}`)],
  ["utf16be.csv", utf16(`\ufeff${csv("café")}`).swap16()],
  ["bom.json", '\ufeff[{"lane":"café","started_at":"2025-01-02T01:00:00Z","duration_seconds":600}]'],
])("%s is read", async (name, content) => {
  await choose(name, content);
  await forecast();
  expect(await lanes()).toEqual(["café"]);
});

test.each([
  ["unmarked.csv", utf16(csv("a")), "UTF-16 with no byte-order mark"],
  ["latin.csv", Buffer.from(csv("café"), "latin1"), "Windows-1252"],
  ["utf32.csv", Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), "UTF-32"],
  ["book.xlsx", "PK\x03\x04", "workbook"],
  ["empty.csv", "", "empty"],
  ["bad.csv", csv("a").replaceAll("600", "soon"), "line 2"],
])("%s is refused by name", async (name, content, cause) => {
  await choose(name, content);
  expect(await page.getByRole("alert").textContent()).toContain(cause);
  expect(await lanes()).toEqual([]);
});

test("a note on how the file was read names the field that acts on it", async () => {
  await choose("plain.csv", csv("a"));
  expect(await page.getByText("count as successes").textContent()).toContain("“Outcome column”");
});

test("an unclear date asks for the field that settles it", async () => {
  await choose("dates.csv", csv("a", "01/02/2025"));
  expect(await page.getByRole("alert").textContent()).toContain("“Date order”");
  await page.selectOption("#date_order", "dmy");
  await forecast();
});

/** An invented export of `gh run list`, whose last build began some minutes ago and has not ended. */
function ghExport(minutes: number): string {
  const at = (ago: number) => new Date(NOW - ago * MINUTE).toISOString();
  const run = (id: number, ago: number, length: number) => ({
    ...{ databaseId: id, workflowName: "CI", event: "push", status: "completed", conclusion: "success" },
    ...{ createdAt: at(ago), startedAt: at(ago), updatedAt: at(ago - length) },
  });
  const finished = Array.from({ length: 20 }, (_, i) => run(i + 1, 600 + 60 * i, 9 + (i % 4)));
  return JSON.stringify([{ ...run(99, minutes, 0), status: "in_progress", conclusion: "" }, ...finished]);
}

test.each([4, 500])("a build that has run for %d minutes counts as it does on the command line", async (minutes) => {
  onTestFinished(open);
  const content = ghExport(minutes);
  await choose("gh.json", content);
  await expectAnswerOf("gh.json", content);
  await type("Runs to do", "3");
  await expectAnswerOf("gh.json", content, "--remaining", "3");
});

const renders = `lane,team,item,start,seconds\n${Array.from({ length: 60 }, (_, i) => {
  const start = new Date(NOW - (i + 2) * 60 * MINUTE).toISOString();
  return [
    i % 2 ? "final" : "draft",
    i % 2 ? "final" : "spare",
    ["intro", "chase", "credits"][i % 3],
    start,
    300 * (1 + (i % 3)) + i,
  ];
}).join("\n")}`;

test("a list of items takes the place of the count, and is drawn as a timeline", async () => {
  onTestFinished(open);
  await choose("renders.csv", renders);
  await type("Runs to do", "14");
  await type("Items", "intro\nchase\n\ncredits\n");
  await expectAnswerOf("renders.csv", renders, "--lane=draft", "--item=intro", "--item=chase", "--item=credits");
  const timeline = page.getByRole("img", { name: "A timeline of 3 items" });
  for (const name of ["chase", "credits"]) expect(await timeline.textContent()).toContain(name);
});

test("the question stays while a column's name is typed", async () => {
  onTestFinished(open);
  await choose("renders.csv", renders);
  await page.selectOption("#lane", "final");
  await type("Runs to do", "14");
  await type("Deadline", "2h");
  await page.getByText("How to read it").click();
  await type("Lane column", "te");
  expect(await page.getByRole("alert").textContent()).not.toMatch(/--|lane_column/);
  await type("Lane column", "team");
  await expectAnswerOf("renders.csv", renders, "--lane-column=team", "--lane=final", "--remaining=14", "--deadline=2h");
  expect(await lanes()).toEqual(["final", "spare"]);
});

test("a question sends the core the runs of its own lane only", async () => {
  onTestFinished(open);
  await choose("renders.csv", renders);
  await settled();
  // Everything that enters the .wasm is encoded.
  await page.evaluate(`globalThis.sent = "";
    const { encode } = TextEncoder.prototype;
    TextEncoder.prototype.encode = function (text) { sent += text; return encode.call(this, text); };`);
  await type("Runs to do", "14");
  await settled();
  expect(new Set(String(await page.evaluate("sent")).match(/"lane":"\w+"/g))).toEqual(new Set(['"lane":"draft"']));
});

test("a dropped file is read, and its lane's name stays text", async () => {
  const lane = "<img src=x onerror=alert(1)>";
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], "dropped.csv"));
    return transfer;
  }, csv(lane));
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await page.locator(".eta-answer", { hasText: lane }).waitFor();
  expect([await lanes(), await page.locator("img").count()]).toEqual([[lane], 0]);
});
