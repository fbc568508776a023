import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createHttpEngine } from "../../src/engine/index.js";
import type { Signal } from "../../src/pure/index.js";
import { root, serve } from "../browser.js";
import { recordedCases } from "./fixtures.js";

const home = mkdtempSync(join(tmpdir(), "eta-http-"));
const token = "an-invented-token-for-tests";

beforeAll(() => void execFileSync("go", ["build", "-o", join(home, "eta"), "./cmd/eta"], { cwd: root }));
afterAll(() => rmSync(home, { recursive: true }));

async function startServer(address = "127.0.0.1:0") {
  const env = { HOME: home, ETA_HOME: join(home, "data"), ETA_TOKEN: token };
  const child = spawn(join(home, "eta"), ["serve", "--listen", address], { env, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const stop = async () => void (child.kill() && (await exited));
  onTestFinished(stop);
  const [url] = await once(createInterface(child.stdout), "line");
  return { url: new URL(url), stop };
}

test("eta serve gives each case's reply, and each refusal as an error", async () => {
  const { url } = await startServer();
  const engine = createHttpEngine({ url, token });
  for (const { name, request, reply } of recordedCases()) {
    const got = await engine.call(JSON.parse(request)).catch(({ message, code }) => ({ error: message, code }));
    expect(got, name).toEqual(JSON.parse(reply));
  }
  await expect(createHttpEngine({ url }).sessions()).rejects.toThrow(/token/);
});

test("signals go on after the server restarts", async () => {
  const { url, stop } = await startServer();
  const engine = createHttpEngine({ url, token });
  const heard: Signal[] = [];
  onTestFinished(engine.subscribe((signal) => heard.push(signal)));
  const running = { type: "sessions", sessions: [{ sessionId: "s" }] };
  const lastList = () => heard.findLast(({ type }) => type === "sessions");
  await engine.live({ type: "start", sessionId: "s", lane: "ci" });
  await expect.poll(lastList).toMatchObject(running);

  await stop();
  await expect.poll(() => heard.at(-1)).toMatchObject({ type: "connection", connected: false });
  await expect(engine.history({})).rejects.toMatchObject({ code: "network" });
  heard.length = 0;
  await startServer(url.host);
  await expect.poll(lastList).toMatchObject(running);
  expect(heard).toContainEqual({ type: "connection", connected: true });
});

test("a site that is not eta serve is named as such", async () => {
  const site = await serve({ "/api/events": "<p>A page", "/api/call": "<p>A page" });
  onTestFinished(site.close);
  const engine = createHttpEngine(site);
  await expect(engine.history({})).rejects.toThrow(/no reply of eta's/);
  const signal = await new Promise((resolve) => onTestFinished(engine.subscribe(resolve)));
  expect(signal).toMatchObject({ connected: false, message: expect.stringMatching(/no reply of eta's/) });
});
