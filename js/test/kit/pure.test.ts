import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { estimateReadout, formatEstimate, isRunEstimated } from "../../src/pure/index.js";
import { progressWords } from "../../src/pure/words.js";
import type { LiveStepReply } from "../../src/types.js";
import { MINUTE, NOW, running, timing, views } from "./views.js";

test("readouts are the core's, in every shared case", () => {
  const lines = readFileSync(new URL("../../../testdata/cases/live.jsonl", import.meta.url), "utf8").trim();
  const states = new Set<string>();
  for (const line of lines.split("\n")) {
    const { name, request, reply } = JSON.parse(line);
    const { views = [], readouts = [] }: Partial<LiveStepReply> = reply;
    const got = views.map((view) => estimateReadout(view, Math.round(request.world.now * 1000)));
    expect(got, name).toEqual(readouts);
    for (const { state } of readouts) states.add(state);
  }
  expect([...states].sort()).toEqual(["due", "elapsed", "live", "over", "paused"]);
});

test.each([
  [0, "1s"],
  [59_000, "59s"],
  [59_001, "1m"],
  [90_000, "2m"],
  [59.5 * MINUTE, "1h"],
  [80 * MINUTE, "1h 20m"],
  [599 * MINUTE, "9h 59m"],
  [630 * MINUTE, "11h"],
  [1440 * MINUTE, "24h"],
  [1440 * MINUTE + 1, "24h+"],
])("%d ms is written %s", (ms, text) => {
  expect(formatEstimate(ms)).toBe(text);
});

test("a run is due from totalMs up to and including highMs", () => {
  const view = running("r", timing(3, 4));
  const states = [-1, 0, MINUTE, MINUTE + 1].map((ms) => estimateReadout(view, NOW + ms).state);
  expect(states).toEqual(["live", "due", "due", "over"]);
});

test.each([
  [68, 85, "1m 8s of about 1m 25s"],
  [0, 45, "0s of about 45s"],
  [68, 727, "1m 8s of about 12m"],
  [710, 727, "11m 50s of about 12m 7s"],
  [3725, 5400, "1h 2m of about 1h 30m"],
  [68, 0, "1m 8s, no estimate yet"],
])("%d s into a run of %d s reads %s", (worked, total, words) => {
  const view = running("r", { startedAt: NOW - worked * 1000, totalMs: total * 1000 });
  expect(progressWords(view, estimateReadout(view, NOW))).toBe(words);
});

test("a problem does not decide whether a view is estimated", () => {
  expect([views.live, views.both, views.problem, views.elapsed].map(isRunEstimated)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
