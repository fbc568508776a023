// Installs the last commit as its users would, outside the checkout: npm run test:package.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { launch, root } from "../browser.js";

const scratch = mkdtempSync(join(tmpdir(), "eta-package-"));
const clone = join(scratch, "clone");
const { version, devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const tarball = join(scratch, `eta-kit-${version}.tgz`);
// What npm run and vitest have set would steer the tools below.
const inherited = Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|npm_config_local_prefix)$/.test(name));
const env = { ...Object.fromEntries(inherited), NO_COLOR: "1", npm_config_audit: "false" };

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

async function project(name: string, kit: string, tools: string[], files: Record<string, string>): Promise<string> {
  const folder = join(scratch, name);
  mkdirSync(folder);
  const all = { "package.json": '{"private": true, "type": "module"}', ...files };
  for (const [file, text] of Object.entries(all)) writeFileSync(join(folder, file), text);
  await run(folder, "npm", "install", kit, ...tools.map((tool) => `${tool}@${devDependencies[tool]}`));
  return folder;
}

const tsconfig = (options: object) =>
  JSON.stringify({
    compilerOptions: {
      strict: true,
      exactOptionalPropertyTypes: true,
      skipLibCheck: false,
      target: "es2022",
      ...options,
    },
  });

beforeAll(async () => {
  await run(scratch, "git", "clone", "--quiet", root, clone);
  await run(clone, "npm", "ci", "--ignore-scripts");
  await run(clone, "npm", "pack", "--pack-destination", scratch);
});
afterAll(() => rmSync(scratch, { recursive: true }));

test("publint finds nothing", async () => {
  expect(await run(clone, "npx", "publint", "run", tarball, "--strict")).toContain("All good");
});

test.each([
  ["tarball", tarball],
  ["git", `git+${pathToFileURL(clone)}`],
])(
  "a Node project installs from the %s, type-checks without the DOM's types and prints an estimate",
  async (name, kit) => {
    const folder = await project(name, kit, ["typescript", "@types/node"], {
      "tsconfig.json": tsconfig({ module: "nodenext", lib: ["es2022"], types: ["node"] }),
      "main.ts": `
      import { type Answer, createEngine, createTracker } from "eta-kit";
      import { createRunEstimates } from "eta-kit/headless";
      import { formatEstimate } from "eta-kit/pure";
      const engine = await createEngine();
      const answer: Answer = await engine.estimate({ remaining_items: 2, avg_run_minutes: 6 });
      const tracker = createTracker({ engine });
      const estimates = createRunEstimates({ subscribe: tracker.subscribe });
      estimates.start();
      await tracker.live({ type: "start", sessionId: "s", lane: "ci" });
      console.log(answer.answer, formatEstimate(1000 * (answer.likely_seconds ?? 0)), estimates.sessions().length);
      // @ts-expect-error
      export const misspelt = () => engine.estimate({ remaining: 2 });`,
    });
    await run(folder, "npx", "tsc");
    expect(await run(folder, "node", "main.js")).toMatch(/^Likely between .* ~?12m 1\n$/);
  },
);

describe("a Vite and React app", () => {
  let folder: string;

  beforeAll(async () => {
    const tools = ["typescript", "vite", "react", "react-dom", "@types/react", "@types/react-dom"];
    folder = await project("vite", tarball, tools, {
      "tsconfig.json": tsconfig({ module: "preserve", jsx: "react-jsx", noEmit: true }),
      "index.html": '<!doctype html><div id="root"></div><script type="module" src="/main.tsx"></script>',
      "worker.ts": `
        import { createEngine } from "eta-kit";
        createEngine().then((engine) => engine.estimate({ remaining_items: 2, avg_run_minutes: 6 })).then(postMessage);`,
      "main.tsx": `
        import { createEngine, createRunStore, createTracker } from "eta-kit";
        import "eta-kit/element";
        import { createRunEstimates } from "eta-kit/headless";
        import { RunEstimateChip, RunEstimatesProvider } from "eta-kit/react";
        import { createRoot } from "react-dom/client";
        const host = createRunStore();
        await host.add([700, 760, 730, 690, 780].map((duration_seconds, i) =>
          ({ lane: "build", started_at: Date.now() / 1000 - 3600 * (i + 1), duration_seconds })));
        const tracker = createTracker({ engine: await createEngine({ host }) });
        const store = createRunEstimates({ subscribe: tracker.subscribe });
        store.start();
        await tracker.live({ type: "start", sessionId: "s", lane: "build", atOnce: true });
        createRoot(document.querySelector("#root") as Element).render(
          <RunEstimatesProvider store={store}><RunEstimateChip sessionId="s" /></RunEstimatesProvider>);
        const chip = document.body.appendChild(document.createElement("eta-chip"));
        chip.setAttribute("session-id", "s");
        chip.store = store;
        new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }).onmessage = ({ data }) => {
          document.title = data.answer;
        };`,
    });
    await run(folder, "npx", "tsc");
    await run(folder, "npx", "vite", "build");
  });

  test.each(["preview", "dev"])("runs under vite %s with no configuration", async (command) => {
    const vite = spawn("node", ["node_modules/vite/bin/vite.js", command, "--host", "127.0.0.1"], { cwd: folder, env });
    const exited = once(vite, "exit");
    onTestFinished(async () => void (vite.kill() && (await exited)));
    let url: string | undefined;
    createInterface(vite.stdout).on("line", (line) => {
      url ??= line.match(/http:\S+/)?.[0];
    });
    await expect.poll(() => url).toBeDefined();
    const browser = await launch();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.on("pageerror", console.error);
    await page.goto(String(url));
    for (const chip of ["#root", "eta-chip"]) await page.locator(chip).getByText(/~1\dm/).first().waitFor();
    await expect.poll(() => page.title()).toMatch(/^Likely between/);
  });
});
