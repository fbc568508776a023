// The one rule that is written twice, so that a chip can tick without the .wasm.
// testdata/cases/live.jsonl pins it to core/internal/live/view.go.
import type { Readout, RunEstimateView } from "../types.js";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const DAY = 24 * 60 * MINUTE;

/** Reports whether the view has a timing. It may have a problem as well. */
export function isRunEstimated(view: RunEstimateView): view is RunEstimateView & { totalMs: number } {
  return (view.totalMs ?? 0) > 0;
}

/** Says what a view shows at `now`, in Unix milliseconds. */
export function estimateReadout(view: RunEstimateView, now: number): Readout {
  const workedMs = Math.max((view.waitingSince || now) - view.startedAt - (view.waitMs ?? 0), 0);
  const leftMs = Math.max((view.totalMs ?? 0) - workedMs, 0);
  const readout = (state: Readout["state"], text: string): Readout => ({
    state: view.waitingSince ? "paused" : state,
    leftMs,
    workedMs,
    text,
  });
  if (!isRunEstimated(view)) return readout("elapsed", formatWorked(workedMs));
  if (leftMs > 0) return readout("live", (leftMs > DAY ? "" : "~") + formatEstimate(leftMs));
  return workedMs <= (view.highMs ?? 0) ? readout("due", "almost done") : readout("over", "over");
}

/** Writes a length as "45s", "12m", "1h 20m", "14h" or "24h+". It never says "0s". */
export function formatEstimate(ms: number): string {
  const seconds = Math.max(Math.ceil(ms / SECOND), 1);
  const minutes = Math.round(ms / MINUTE);
  if (ms > DAY) return "24h+";
  if (seconds < 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m`;
  if (minutes >= 600 || minutes % 60 === 0) return `${Math.round(minutes / 60)}h`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Writes time that has passed, whose seconds round down. */
export function formatWorked(ms: number): string {
  return formatEstimate(ms - (ms % SECOND));
}
