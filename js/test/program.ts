// The real eta program, built once for a test file.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { root } from "./browser.js";

export const scratch = mkdtempSync(join(tmpdir(), "eta-program-"));
export const program = join(scratch, "eta");
export const token = "an-invented-token-for-tests";

beforeAll(() => promisify(execFile)("go", ["build", "-o", program, "./cmd/eta"], { cwd: root }).then(() => {}));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Starts `eta serve` for one test, in an empty home. */
export async function startServer(...flags: string[]) {
  const home = mkdtempSync(join(scratch, "home-"));
  const env = { HOME: home, ETA_HOME: home, ETA_TOKEN: token };

  async function listen(address: string) {
    const child = spawn(program, ["serve", "--listen", address, ...flags], {
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const exited = once(child, "exit");
    const stop = async () => void (child.kill("SIGKILL") && (await exited));
    onTestFinished(stop);
    const [url] = await once(createInterface(child.stdout), "line");
    return { url: new URL(url), child, stop };
  }

  const server = await listen("127.0.0.1:0");
  return { ...server, home, restart: () => listen(server.url.host) };
}
