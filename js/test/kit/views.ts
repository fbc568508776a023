// Invented runs, one for each state of the chip at NOW.
import type { RunEstimateView } from "../../src/pure/index.js";

export const NOW = Date.UTC(2027, 0, 5, 12);
export const MINUTE = 60_000;

export const running = (runId: string, more: Partial<RunEstimateView> = {}): RunEstimateView => ({
  runId,
  depth: 0,
  startedAt: NOW - 3 * MINUTE,
  ...more,
});

export const timing = (total: number, high = total * 1.5) => ({
  totalMs: total * MINUTE,
  highMs: high * MINUTE,
  at: NOW - MINUTE,
});

export const problem = { at: NOW, reason: "auth", message: "The key was refused" } as const;

export const views = {
  live: running("live", timing(15)),
  paused: running("paused", { ...timing(15), waitingSince: NOW - MINUTE }),
  due: running("due", timing(2, 5)),
  day: running("day", timing(2000)),
  over: running("over", timing(1, 2)),
  elapsed: running("elapsed"),
  problem: running("problem", { problem }),
  both: running("both", { ...timing(15), problem }),
};
