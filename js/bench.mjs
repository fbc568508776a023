// Measures the built package: npm run prepare && npm run bench. The runs are invented.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { createEngine } from "eta-kit";
import { chromium } from "playwright-core";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function firstAnswer() {
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const time = (...args) => {
    const start = performance.now();
    execFileSync(process.execPath, args, { cwd, env });
    return performance.now() - start;
  };
  const script = `import { createEngine } from "eta-kit";
    console.log((await (await createEngine()).estimate({ remaining_items: 14, avg_run_minutes: 6 })).answer);`;
  const pairs = Array.from({ length: 21 }, () => [time("-e", "0"), time("--input-type=module", "-e", script)]);
  const [bare, answered] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return `${answered.toFixed(0)} ms, ${(answered / bare).toFixed(1)} times node -e 0 (${bare.toFixed(0)} ms)`;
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
  for (let i = 0; i < 60; i++) {
    const start = performance.now();
    await engine.estimate({ lane: "render", remaining_items: 24 }, { world: { now, runs } });
    times.push(performance.now() - start);
  }
  return times.slice(9);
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

console.log(`First answer in a fresh Node: ${firstAnswer()}`);
console.log(`24 items over 2,000 runs, Node: ${median(await timeEstimates(await createEngine())).toFixed(1)} ms`);
console.log(`24 items over 2,000 runs, Chromium: ${median(await inChromium()).toFixed(1)} ms`);
console.log(`JS heap and wasm memory after each 20,000 of 100,000 calls: ${await memory()} MiB`);
