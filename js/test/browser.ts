// A real browser, and pages bundled and served from loopback.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";
import { type Browser, chromium, firefox } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Which browser this run of the tests uses. js/vitest.config.ts sets it. */
export const inFirefox = process.env.TEST_BROWSER === "firefox";

function onPath(...names: string[]): string {
  const [path] = spawnSync("which", names, { encoding: "utf8" }).stdout.split("\n");
  if (!path) throw new Error(`The browser tests need ${names.join(" or ")} on PATH. tools/test installs it.`);
  return path;
}

/** Starts $CHROMIUM or $FIREFOX, or else the one on PATH. */
export function launch(): Promise<Browser> {
  if (inFirefox) {
    // This channel drives an unpatched Firefox, over WebDriver BiDi. playwright-core is held at 1.64, since 1.66
    // opens each page with emulation.setMediaFeaturesOverride, which Firefox ESR 153 lacks.
    const executablePath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  const off = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: ["--no-first-run", ...off.map((name) => `--disable-${name}`)] });
}

/** Bundles a file, or TSX source whose imports start at the repository's root. `eta-kit` is js/src, not js/dist. */
export async function bundle(entry: string | { source: string }, options: BuildOptions = {}): Promise<string> {
  const alias: Record<string, string> = { "eta-kit": "./js/src/engine/index.ts" };
  for (const name of ["pure", "headless", "react", "element"]) alias[`eta-kit/${name}`] = `./js/src/${name}/index.ts`;
  const { outputFiles } = await build({
    ...(typeof entry === "string"
      ? { entryPoints: [entry] }
      : { stdin: { contents: entry.source, loader: "tsx", resolveDir: root } }),
    absWorkingDir: root,
    bundle: true,
    format: "esm",
    jsx: "automatic",
    external: ["node:*"],
    // package.json lists the side effects of js/dist only.
    ignoreAnnotations: true,
    ...options,
    alias: { ...alias, ...options.alias },
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}

export interface Site {
  url: string;
  close(): Promise<void>;
}

const TYPES: Record<string, string> = { ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<meta name="viewport" content="width=device-width"><div id="root"></div><script type="module" src="/main.js"></script>`;

/** Serves files by path, such as "/main.js". Unless given, "/" is a page with `#root` that loads /main.js. */
export async function serve(
  files: Record<string, string | Uint8Array>,
  headers: Record<string, string> = {},
): Promise<Site> {
  const all: typeof files = { "/": PAGE, "/favicon.ico": "", ...files };
  const server = createServer((request, response) => {
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    const type = TYPES[extname(path)] ?? "text/html; charset=utf-8";
    response.writeHead(path in all ? 200 : 404, { "Content-Type": type, ...headers }).end(all[path]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
