import type { BatchView, Readout, RunEstimateView } from "../types.js";
import { formatWorked, isRunEstimated } from "./readout.js";

const STATES: Record<Readout["state"], string> = {
  elapsed: "No estimate yet",
  live: "Counting down",
  due: "Almost done",
  over: "Over its estimate",
  paused: "Paused, waiting for you",
};

/** What stands in place of a time while the source cannot be heard. */
export const OUT_OF_TOUCH = "out of touch";

export function lostWords(cause: string | undefined): string {
  return cause ? `Out of touch: ${cause}` : "Out of touch";
}

/** Lengths up to this many seconds are written to the second. */
const FINE_SECONDS = 600;

/** Writes whole seconds as "1m 8s" or "2h 5m". */
function spanWords(seconds: number): string {
  const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  const shown = Object.entries(parts).filter(([, amount]) => amount > 0);
  return shown.map(([unit, amount]) => amount + unit).join(" ") || "0s";
}

/** "1m 8s of about 1m 25s". Both have seconds whenever the countdown has, so that the three add up. */
export function progressWords(view: RunEstimateView, { workedMs, leftMs }: Readout): string {
  const lastMinute = leftMs > 0 && leftMs < 60_000;
  const write = (ms: number, round: (value: number) => number) => {
    const grain = lastMinute || ms < FINE_SECONDS * 1000 ? 1 : 60;
    return spanWords(round(ms / 1000 / grain) * grain);
  };
  const worked = write(workedMs, Math.floor);
  return isRunEstimated(view) ? `${worked} of about ${write(view.totalMs, Math.round)}` : `${worked}, no estimate yet`;
}

/** A batch's counts, as a chip has room for them: "57/200", or "57 done" with no total. */
export function countWords({ done, total }: BatchView): string {
  return total > 0 ? `${done}/${total}` : `${done} done`;
}

/** A batch's counts in full: "57 of 200 done, 2 failed, 8 running". */
export function batchWords({ done, total, failed, running }: BatchView): string {
  const parts = [total > 0 ? `${done} of ${total} done` : `${done} done`];
  if (failed > 0) parts.push(`${failed} failed`);
  if (running > 0) parts.push(`${running} running`);
  return parts.join(", ");
}

function problemWords(view: RunEstimateView): string {
  if (!view.problem) return "";
  const lead = isRunEstimated(view) ? "The model failed" : "Could not estimate";
  return `${lead} (${view.problem.reason}): ${view.problem.message}`;
}

/** Describes a run's state in words that stay the same from tick to tick. */
export function stateWords(view: RunEstimateView, { state }: Readout): string {
  return [state === "elapsed" && view.problem ? "" : STATES[state], problemWords(view)].filter(Boolean).join("\n");
}

/** The tooltip: the elapsed time, then whatever the chip's own text leaves unsaid. */
export function tooltipWords(view: RunEstimateView, readout: Readout): string {
  const rest = readout.state === "live" ? problemWords(view) : stateWords(view, readout);
  const counts = view.batch ? batchWords(view.batch) : "";
  return [counts, `${formatWorked(readout.workedMs)} elapsed`, rest].filter(Boolean).join("\n");
}
