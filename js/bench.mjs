// Measures the built package: npm run prepare && npm run bench [estimate] [start] [memory]. The runs are invented.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { createEngine } from "eta-kit";
import { chromium } from "playwright-core";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

// The exit is timed apart from the answer, because V8 first finishes optimising the wasm that ran.
async function firstAnswer() {
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  async function time(...args) {
    const start = performance.now();
    const child = spawn(process.execPath, args, { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
    const printed = once(child.stdout, "readable").then(() => performance.now() - start);
    const [status] = await once(child, "exit");
    if (status !== 0) throw new Error("Node failed.");
    return [performance.now() - start, await printed];
  }
  const script = `import { createEngine } from "eta-kit";
    console.log((await (await createEngine()).estimate({ remaining_items: 14, avg_run_minutes: 6 })).answer);`;
  const rounds = [];
  while (rounds.length < 21)
    rounds.push([await time("-e", "0"), await time("--input-type=module", "-e", script)].flat());
  const [bare, , exited, printed] = [0, 1, 2, 3].map((column) => median(rounds.map((round) => round[column])));
  const words = (ms) => `${ms.toFixed(0)} ms (${(ms / bare).toFixed(1)} times)`;
  return `printed at ${words(printed)}, exited at ${words(exited)}; node -e 0 takes ${bare.toFixed(0)} ms`;
}

// This is also sent to the browser as text, so it may use nothing from around it.
async function timeEstimates(engine) {
  const now = 1_799_150_400;
  const runs = Array.from({ length: 2000 }, (_, i) => ({
    lane: "render",
    started_at: now - 600 * (i + 1),
    duration_seconds: 200 + ((i * 7919) % 300),
    success: i % 10 > 0,
  }));
  const times = [];
  for (let i = 0; i < 209; i++) {
    const start = performance.now();
    await engine.estimate({ lane: "render", remaining_items: 24 }, { world: { now, runs } });
    times.push(performance.now() - start);
  }
  return times.slice(9); // The first calls wait for the compiler.
}

async function inChromium() {
  const contents = `import { createEngine } from "eta-kit"; window.engine = createEngine();`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: cwd },
    bundle: true,
    format: "esm",
    write: false,
  });
  const files = {
    "/": ["text/html", '<script type="module" src="/main.js"></script>'],
    "/main.js": ["text/javascript", outputFiles[0].text],
    "/eta.wasm": ["application/wasm", readFileSync(new URL("dist/eta.wasm", import.meta.url))],
  };
  const server = createServer(({ url }, response) => {
    const [type, body] = files[url] ?? ["text/plain", ""];
    response.writeHead(200, { "Content-Type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    return await page.evaluate(`engine.then(${timeEstimates})`);
  } finally {
    await browser.close();
    server.close();
  }
}

async function memory() {
  const engine = await createEngine();
  const readings = [];
  for (let call = 1; call <= 100_000; call++) {
    await engine.estimate({ remaining_items: 1 + (call % 20), avg_run_minutes: 6 });
    if (call % 20_000 > 0) continue;
    globalThis.gc();
    const { heapUsed, external } = process.memoryUsage();
    readings.push(((heapUsed + external) / 2 ** 20).toFixed(1));
  }
  return readings.join(", ");
}

/** Gives the milliseconds of the same estimate as a typed call in Go. */
function native() {
  const args = ["test", "./core", "-run=^$", "-bench=BaselineOfJS", "-benchtime=200x"];
  const [, nanoseconds] = /(\d+) ns\/op/.exec(execFileSync("go", args, { cwd, encoding: "utf8" }));
  return nanoseconds / 1e6;
}

function againstNative(times) {
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  const baseline = native();
  return `${mean.toFixed(1)} ms, ${(mean / baseline).toFixed(1)} times the native typed call's ${baseline.toFixed(1)} ms`;
}

const parts = {
  async estimate() {
    console.log(`24 items over 2,000 runs, Node: ${againstNative(await timeEstimates(await createEngine()))}`);
    console.log(`24 items over 2,000 runs, Chromium: ${againstNative(await inChromium())}`);
  },
  async start() {
    console.log(`First answer in a fresh Node: ${await firstAnswer()}`);
  },
  async memory() {
    console.log(`JS heap and wasm memory after each 20,000 of 100,000 calls: ${await memory()} MiB`);
  },
};

const asked = process.argv.slice(2);
for (const [name, measure] of Object.entries(parts)) {
  if (asked.length === 0 || asked.includes(name)) await measure();
}
