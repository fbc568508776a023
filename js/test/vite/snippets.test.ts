// The docs' own snippets in a real project, under each supported Vite, in development and in a build.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launch, root } from "../browser.js";
import { MINUTE, NOW } from "../kit/views.js";

const scratch = mkdtempSync(join(tmpdir(), "eta-vite-"));
const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
// Vitest's NODE_ENV would steer Vite.
const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: "1" };
const VITE = "node_modules/vite/bin/vite.js";

/** The first block of code in a doc that holds the text. */
function snippet(doc: string, text: string): string {
  const blocks = [...readFileSync(join(root, "docs", doc), "utf8").matchAll(/^```\w+\n(.*?)^```$/gms)];
  const block = blocks.find(([, code]) => code?.includes(text))?.[1];
  if (!block) throw new Error(`${doc} has no block with ${text}`);
  return block;
}

const element = snippet("javascript.md", "<eta-chip");
const react = snippet("javascript.md", "<RunEstimateChip");
const engine = `${snippet("javascript.md", "engine.estimate")}document.title = answer;`;
const exposed = (code: string) => code.replace("store.start();", "$& Object.assign(window, { engine, tracker });");

/** The checks of Vite's react-ts template. */
const compilerOptions = {
  ...{ target: "es2022", lib: ["es2022", "dom"], module: "esnext", moduleResolution: "bundler", jsx: "react-jsx" },
  ...{ types: ["vite/client"], strict: true, noUnusedLocals: true, verbatimModuleSyntax: true },
  ...{ erasableSyntaxOnly: true, noUncheckedSideEffectImports: true, skipLibCheck: true, noEmit: true },
};

const PROJECTS = {
  element: { main: "main.js", files: { "main.js": exposed(element) } },
  react: {
    main: "main.tsx",
    files: { "main.tsx": exposed(react), "tsconfig.json": JSON.stringify({ compilerOptions }) },
  },
  engine: { main: "main.js", files: { "main.js": engine, "vite.config.js": snippet("javascript.md", "optimizeDeps") } },
  unconfigured: { main: "main.js", files: { "main.js": engine } },
};

/** The kit is copied, since Vite takes a linked package for the app's own source. */
function makeProject(vite: string, name: keyof typeof PROJECTS): string {
  const folder = mkdtempSync(join(scratch, `${name}-`));
  const { main, files } = PROJECTS[name];
  const page = `<!doctype html><div id="root"></div><script type="module" src="/${main}"></script>`;
  const all = { "package.json": '{"type": "module"}', "index.html": page, ...files };
  for (const [file, text] of Object.entries(all)) writeFileSync(join(folder, file), text);
  for (const path of ["package.json", "js/dist"]) {
    cpSync(join(root, path), join(folder, "node_modules/eta-kit", path), { recursive: true });
  }
  for (const module of [
    "vite",
    "react",
    "react-dom",
    "@types/react",
    "@types/react-dom",
    ...Object.keys(dependencies),
  ]) {
    const link = join(folder, "node_modules", module);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, "node_modules", module === "vite" ? vite : module), link);
  }
  return folder;
}

async function node(cwd: string, ...args: string[]): Promise<void> {
  await promisify(execFile)(process.execPath, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

async function serveProject(cwd: string, mode: string): Promise<string> {
  if (mode === "build") await node(cwd, VITE, "build");
  const args = [VITE, mode === "build" ? "preview" : "dev", "--host", "127.0.0.1", "--port", "0"];
  const server = spawn(process.execPath, args, { cwd, env });
  const exited = once(server, "exit");
  onTestFinished(async () => void (server.kill() && (await exited)));
  for await (const line of createInterface(server.stdout)) {
    const url = line.match(/http:\S+/)?.[0];
    if (url) return url;
  }
  throw new Error("Vite ended without serving.");
}

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

async function newPage() {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  return { page, errors };
}

test("a ticking chip takes at most 15 lines", () => {
  for (const code of [element, react]) expect(code.trim().split("\n").length).toBeLessThanOrEqual(15);
});

describe.each([
  [6, "vite6"],
  [7, "vite7"],
  [8, "vite"],
])("under Vite %d", (major, vite) => {
  test("that is the version installed, and the React snippet type-checks", async () => {
    const folder = makeProject(vite, "react");
    const { version } = JSON.parse(readFileSync(join(folder, "node_modules/vite/package.json"), "utf8"));
    expect(Number.parseInt(version, 10)).toBe(major);
    await node(folder, join(root, "node_modules/typescript/bin/tsc"));
  });

  describe.each(["development", "build"])("in %s", (mode) => {
    test.each(["element", "react"] as const)("the %s chip ticks, outlives a reload and keeps its run", async (name) => {
      const { page, errors } = await newPage();
      const shows = (text: string) => page.getByRole("timer").getByText(text, { exact: true }).waitFor();
      const send = (type: string) => page.evaluate(`tracker.live({ type: "${type}", sessionId: "build-42" })`);
      const pass = (minutes: number) => page.clock.setFixedTime(NOW + minutes * MINUTE);
      const runCount = () => page.evaluate<number>("engine.history({}).then(({ lanes }) => lanes.build.runs_total)");
      await pass(0);
      await page.goto(await serveProject(makeProject(vite, name), mode));
      await shows("~12m");
      const before = await runCount();
      await pass(3);
      await shows("~9m");
      await page.reload();
      await shows("~9m");
      await send("wait");
      expect(await page.getByRole("timer").getAttribute("data-state")).toBe("paused");
      await pass(33);
      await send("resume");
      await page.locator('[data-state="live"]').getByText("~9m").waitFor();
      await send("finish");
      expect(await page.getByRole("timer").count()).toBe(0);
      await page.reload();
      await page.getByRole("timer").waitFor();
      expect([await runCount(), errors]).toEqual([before + 1, []]);
    });

    test("the engine answers, with the settings that the docs give for 6 and 7", async () => {
      const { page } = await newPage();
      await page.goto(await serveProject(makeProject(vite, major < 8 ? "engine" : "unconfigured"), mode));
      await expect.poll(() => page.title()).toMatch(/\d:\d\d [AP]M/);
    });
  });

  test.runIf(major < 8)("without them, the error gives the setting", async () => {
    const { page, errors } = await newPage();
    await page.goto(await serveProject(makeProject(vite, "unconfigured"), "development"));
    await expect.poll(() => errors.join()).toContain('optimizeDeps: { exclude: ["eta-kit"] }');
  });
});
