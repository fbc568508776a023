import type { BatchView, Readout, RunEstimateView } from "../types.js";
import { formatWorked, isRunEstimated } from "./readout.js";

const STATES: Record<Readout["state"], string> = {
  elapsed: "No estimate yet",
  live: "Counting down",
  due: "Almost done",
  over: "Over its estimate",
  paused: "Paused, waiting for you",
};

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
