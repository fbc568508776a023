// Draws docs/watch.png: eta following real GNU parallel, as tmux shows it. The tasks are invented sleeps.
//   go build -o bin/eta ./cmd/eta && node tools/picture.mjs
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "eta-picture-"));
const env = { PATH: `${root}bin:${folder}:${process.env.PATH}`, HOME: folder, ETA_HOME: folder, LANG: "C.UTF-8" };
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, env, encoding: "utf8" });
const tmux = (...args) => run("tmux", "-f", "/dev/null", "-S", join(folder, "tmux"), ...args);

const TASKS = 80;
const EVALUATE = `#!/bin/sh
n=\${1#task-}
sleep $((n * n * 7 % 23 / 4 + 1 + $$ % 3))
[ $((n % 17)) != 0 ]
`;
const PARALLEL = "parallel --will-cite -j6 --joblog eval.log evaluate :::: tasks.txt";
const WATCH = "eta watch eval.log --by 1m";

async function capture() {
  writeFileSync(join(folder, "evaluate"), EVALUATE, { mode: 0o755 });
  writeFileSync(join(folder, "tasks.txt"), Array.from({ length: TASKS }, (_, i) => `task-${i + 1}\n`).join(""));
  run("sh", "-c", `${PARALLEL}; eta watch eval.log --total ${TASKS}; rm eval.log`);
  tmux("new-session", "-d", "-x", "66", "-y", "21", `${PARALLEL} & ${WATCH}`);
  await sleep(20_000);
  const screen = tmux("capture-pane", "-p", "-e");
  tmux("kill-server");
  return screen;
}

const STYLES = { 1: "font-weight:bold", 2: "opacity:.6", 31: "color:#f77", 33: "color:#eb5", 36: "color:#5cd" };

function toHTML(screen) {
  const text = screen.trimEnd().replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const [first, ...styled] = text.split("\x1b[");
  let codes = [];
  const spans = styled.map((part) => {
    const end = part.indexOf("m");
    for (const code of part.slice(0, end).split(";")) {
      if (code === "0" || code === "") codes = [];
      else if (code === "39") codes = codes.filter((kept) => kept < 30);
      else codes.push(code);
    }
    return `<span style="${codes.map((code) => STYLES[code] ?? "").join(";")}">${part.slice(end + 1)}</span>`;
  });
  return first + spans.join("");
}

const screen = await capture().finally(() => rmSync(folder, { recursive: true }));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ deviceScaleFactor: 1.5 });
const look =
  "display:inline-block;margin:0;padding:16px;background:#15181e;color:#dde;font:14px/1.3 'DejaVu Sans Mono'";
await page.setContent(`<pre style="${look}">$ ${WATCH}\n\n${toHTML(screen)}</pre>`);
await page.locator("pre").screenshot({ path: join(root, "docs/watch.png") });
await browser.close();
