import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newPage, newTabs, startEta, textOf } from "./harness.js";

const NETWORK_NOISE = /Failed to load resource/;
const BANNER = ".banner";
const RUBBISH = "something else ".repeat(100);

const startRun = (at: number) => ({ type: "start", sessionId: "s", lane: "build", at }) as const;

test("a suspended server is told of within 30 seconds, and no run is called over", async () => {
  const eta = await startEta({ lanes: ["build"] });
  await eta.engine.live(startRun(Date.now() - 120_000));
  const page = await newPage({ expected: NETWORK_NOISE });
  await page.clock.install();
  await page.goto(eta.url);
  await textOf(page, ".eta-chip-text").toMatch(/^~\d/);

  eta.send("SIGSTOP");
  await page.clock.fastForward(29_000);
  await textOf(page, BANNER).toContain("not suspended");
  await page.clock.fastForward(3_600_000);
  await textOf(page, ".connection").toBe("Not connected");
  await textOf(page, ".eta-chip-text").toBe("out of touch");
  expect(await page.innerText(".run")).not.toMatch(/over|of about/);
  expect(await page.title()).toContain("Not connected");

  eta.send("SIGCONT");
  await eta.engine.live({ type: "finish", sessionId: "s" });
  await page.getByText("Nothing is running").waitFor();
  await textOf(page, BANNER).toBe("");
});

test("a live folder that cannot be used is given in the server's words", async () => {
  const { url, home, engine } = await startEta();
  const page = await newPage({ expected: NETWORK_NOISE });
  await page.goto(url);
  await page.getByText("Nothing is running").waitFor();
  writeFileSync(join(home, "live"), RUBBISH);
  const cause = await engine.sessions().catch((error) => error.message);
  await textOf(page, BANNER).toContain(cause);
  expect(await page.innerText("main")).not.toContain("lost");

  rmSync(join(home, "live"));
  await textOf(page, BANNER).toBe("");
});

test("a store that cannot be read is not passed off as no history", async () => {
  const { url, home, engine } = await startEta();
  writeFileSync(join(home, "data.db"), RUBBISH);
  const cause = await engine.history({}).catch((error) => error.message);
  const page = await newPage();
  for (const view of ["running", "estimate"]) {
    await page.goto(`${url}#${view}`);
    await textOf(page, ".state h2").not.toBe("");
    await textOf(page, BANNER).toContain(cause);
    expect(await page.innerText("main")).not.toContain("No history");
  }
});

test("a countdown follows the server when the viewer's clock is set", async () => {
  const { url, engine } = await startEta({ lanes: ["build"] });
  await engine.live(startRun(Date.now() - 120_000));
  const page = await newPage();
  await page.goto(url);
  await textOf(page, ".eta-chip-text").toMatch(/^~\d/);
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() + 5 * 3_600_000;
  });
  const before = await page.innerText(".run-progress");
  await textOf(page, ".run-progress").not.toBe(before);
  expect(await page.innerText(".run-progress")).toMatch(/^2m/);
  expect(await page.innerText(".eta-chip-text")).toMatch(/^~[78]m$/);
});

test("seven tabs all follow a run and its todos, and still get answers", async () => {
  const { url, engine } = await startEta({ lanes: ["build"] });
  await engine.live(startRun(Date.now()));
  const tabs = await newTabs(7);
  for (const tab of tabs) {
    await tab.goto(url);
    await tab.locator(".run").waitFor();
  }
  await engine.live({ type: "todo", sessionId: "s", done: 1, total: 3 });
  for (const tab of tabs) await textOf(tab, ".run-name").toContain("1 of 3 todos done");
  await tabs[0]?.getByRole("link", { name: "Estimate" }).click();
  await tabs[0]?.getByLabel("The answer").waitFor();
});

test("a token that was refused is tried again", async () => {
  const wanted = "the-second-invented-token";
  const eta = await startEta({ token: "the-first-invented-token" });
  const page = await newPage({ expected: NETWORK_NOISE });
  await page.goto(`${eta.url}#token=${wanted}`);
  await textOf(page, '[role="alert"]').toContain("refused");
  await eta.stop();
  const second = await eta.restart(wanted);
  await page.getByLabel("Token").fill(wanted);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing is running").waitFor();

  await second.stop();
  await eta.restart();
  await page.getByLabel("Token").waitFor();
});

test("a token of any characters works in the link, as it is or encoded", async () => {
  const token = 'an&invented%41+token#"<=?%';
  const { url } = await startEta({ token });
  for (const write of [String, encodeURIComponent]) {
    const page = await newPage({ expected: /401/ });
    await page.goto(`${url}#token=${write(token)}`);
    await page.getByText("Nothing is running").waitFor();
    expect(page.url()).toBe(url);
  }
});
