import type { Readout, RunEstimateView } from "../types.js";
import { formatWorked, isRunEstimated } from "./readout.js";

const STATES: Record<Readout["state"], string> = {
  elapsed: "No estimate yet",
  live: "Counting down",
  due: "Almost done",
  over: "Over its estimate",
  paused: "Paused, waiting for you",
};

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
  return `${formatWorked(readout.workedMs)} elapsed\n${rest}`.trim();
}
