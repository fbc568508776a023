import { expect, onTestFinished, test } from "vitest";
import { createHttpEngine } from "../../src/engine/index.js";
import type { Signal } from "../../src/pure/index.js";
import { serve } from "../browser.js";
import { startServer, token } from "../program.js";
import { recordedCases } from "./fixtures.js";

test("eta serve gives each case's reply, and each refusal as an error", async () => {
  const { url } = await startServer();
  const engine = createHttpEngine({ url, token });
  for (const { name, request, reply } of recordedCases()) {
    const got = await engine
      .call(JSON.parse(request))
      .catch(({ message, code, parts }) => ({ error: message, code, parts }));
    expect(got, name).toEqual(JSON.parse(reply));
  }
  await expect(createHttpEngine({ url }).sessions()).rejects.toThrow(/token/);
});

test("signals go on after the server restarts", async () => {
  const { url, stop, restart } = await startServer();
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
  await restart();
  await expect.poll(lastList).toMatchObject(running);
  expect(heard).toContainEqual({ type: "connection", connected: true });
});

test("a call that is cancelled rejects with the reason, and not as a fault of the network", async () => {
  const { url, child } = await startServer();
  child.kill("SIGSTOP");
  const asked = createHttpEngine({ url, token }).history({}, { signal: AbortSignal.timeout(50) });
  await expect(asked).rejects.toMatchObject({ name: "TimeoutError" });
});

test("a site that is not eta serve is named as such", async () => {
  const site = await serve({ "/api/events": "<p>A page", "/api/call": "<p>A page" });
  onTestFinished(site.close);
  const engine = createHttpEngine(site);
  await expect(engine.history({})).rejects.toThrow(/no reply of eta's/);
  const signal = await new Promise((resolve) => onTestFinished(engine.subscribe(resolve)));
  expect(signal).toMatchObject({ connected: false, message: expect.stringMatching(/no reply of eta's/) });
});
