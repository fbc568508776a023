// The real binary, serving a scratch home to a real browser.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { createHttpEngine } from "../../src/engine/http.js";
import type { Board, Run } from "../../src/types.js";
import { launch, root } from "../browser.js";

const scratch = mkdtempSync(join(tmpdir(), "eta-dashboard-"));
const binary = join(scratch, "eta");
let browser: Browser;

beforeAll(async () => {
  await promisify(execFile)("go", ["build", "-o", binary, "./cmd/eta"], { cwd: root });
  browser = await launch();
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

/** Starts `eta serve` for one test, with 30 invented runs of about ten minutes in each of the lanes, and any others. */
export async function startEta({
  lanes = [] as string[],
  runs = [] as Run[],
  token = "",
  flags = [] as string[],
} = {}) {
  const home = mkdtempSync(join(scratch, "home-"));
  const env = { HOME: home, ETA_HOME: home, ETA_TOKEN: token, TZ: "UTC" };
  const steady = lanes.flatMap((lane) =>
    Array.from({ length: 30 }, (_, i) => ({
      lane,
      started_at: Math.floor(Date.now() / 1000) - (i + 1) * 1800,
      duration_seconds: 540 + ((i * 37) % 120),
      success: i % 10 !== 5,
    })),
  );
  const all = [...steady, ...runs];
  if (all.length > 0) execFileSync(binary, ["import", "-"], { env, input: JSON.stringify(all) });

  async function listen(address: string, ETA_TOKEN = token) {
    const child = spawn(binary, ["serve", "--json", "--listen", address, ...flags], { env: { ...env, ETA_TOKEN } });
    const exited = once(child, "exit");
    const stop = async () => void (child.kill("SIGCONT") && child.kill() && (await exited));
    onTestFinished(stop);
    const [line] = await once(createInterface(child.stdout), "line");
    return { url: String(JSON.parse(line).url), stop, send: (signal: NodeJS.Signals) => child.kill(signal) };
  }

  const server = await listen("127.0.0.1:0");
  const { url } = server;
  const restart = (newToken?: string) => listen(new URL(url).host, newToken);
  return { ...server, home, restart, engine: createHttpEngine({ url, token }) };
}

/** A page that fails its test on any console message, exception or dialog, except those expected. */
export async function newPage({ expected, ...options }: BrowserContextOptions & { expected?: RegExp } = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  const complaints: string[] = [];
  page.on("console", (message) => expected?.test(message.text()) || complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(`dialog: ${dialog.message()}`));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  return page;
}

/** Tabs of one browser, which share its connections. */
export async function newTabs(count: number): Promise<Page[]> {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  return Promise.all(Array.from({ length: count }, () => context.newPage()));
}

/** Has the server forecast an invented board, in which each task waits for the assignee's last. */
export function giveBoard(page: Page, assignees: string[], size: number) {
  const now = Math.floor(Date.now() / 1000);
  const kanban: Board = {
    dispatch: { profiles: assignees },
    tasks: [
      ...Array.from({ length: size }, (_, i) => {
        const assignee = assignees[i % assignees.length];
        const parents = i < assignees.length ? [] : [`t${i - assignees.length}`];
        return {
          id: `t${i}`,
          title: `Part ${i} for ${assignee}`,
          assignee,
          status: parents.length > 0 ? "todo" : "ready",
          parents,
        };
      }),
      { id: "held", title: `Approve ${assignees[0]}`, assignee: assignees[0], status: "blocked" },
    ],
    attempts: Array.from({ length: 10 * assignees.length }, (_, id) => ({
      id,
      task_id: `old${id}`,
      profile: assignees[id % assignees.length],
      outcome: "completed",
      started_at: now - 7200 - id * 60,
      ended_at: now - 6600 - id * 55,
    })),
  };
  return page.route("**/api/call", (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), overrides: { kanban } } }),
  );
}

export const textOf = (page: Page, selector: string) =>
  expect.poll(async () => (await page.locator(selector).allTextContents()).join("\n"));
