// The built example, opened from disk.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { launch, root } from "../browser.js";

vi.setConfig({ testTimeout: 60_000, hookTimeout: 60_000 });

const folder = mkdtempSync(join(tmpdir(), "eta-example-"));
const errors: string[] = [];
let browser: Browser;
let page: Page;

beforeAll(async () => {
  execFileSync(process.execPath, [join(root, "js/example/build.mjs"), folder]);
  browser = await launch();
  page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
});
afterEach(() => expect(errors.splice(0)).toEqual([]));
afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const csv = (lane: string, date = "2025-01-02") =>
  `lane,start,seconds\r\n${[1, 2, 3, 4, 5].map((hour) => `${lane},${date} 0${hour}:00,600\r\n`).join("")}`;
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const lanes = () => page.locator("#lane option").allTextContents();
const forecast = () => page.locator('.eta-answer[data-status="ok"]').waitFor();

async function choose(name: string, content: Buffer | string) {
  await page.getByLabel("File of runs").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await page.getByRole("heading", { name }).waitFor();
}

test("the sample gives a forecast for each lane, and says what was skipped", async () => {
  await page.getByRole("button", { name: "sample" }).click();
  await forecast();
  expect(await lanes()).toEqual(["build", "flaky-tests", "render"]);
  expect(await page.getByText("Skipped 3: cancelled").count()).toBe(1);
  await page.selectOption("#lane", "flaky-tests");
  await page.getByLabel("Deadline").fill("1h");
  await page.locator(".eta-answer", { hasText: "flaky-tests" }).waitFor();
  for (const colorScheme of ["light", "dark"] as const) {
    for (const width of [1100, 360]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
      const shots = process.env.SCREENSHOTS;
      if (shots) await page.screenshot({ path: `${shots}/example-${colorScheme}-${width}.png`, fullPage: true });
    }
  }
  await page.selectOption("#retry_failures", "false");
  await page.locator('[data-note="retries_counted"]').waitFor({ state: "detached" });
  await page.getByLabel("Runs to do").fill("many");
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
  ["bad.csv", `${csv("a")}a,2025-01-02 09:00,soon\n`, "line 7"],
])("%s is refused by name", async (name, content, cause) => {
  await choose(name, content);
  expect(await page.getByRole("alert").textContent()).toContain(cause);
  expect(await lanes()).toEqual([]);
});

test("an unclear date asks for the field that settles it", async () => {
  await choose("dates.csv", csv("a", "01/02/2025"));
  expect(await page.getByRole("alert").textContent()).toContain("“Date order”");
  await page.selectOption("#date_order", "dmy");
  await forecast();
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
