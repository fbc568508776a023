import { estimateReadout, type Readout, type RunEstimateView } from "../pure/index.js";
import type { RunEstimates, RunRef } from "./store.js";
import { onTick } from "./ticker.js";

/** A run in a store, or a view given outright, which then takes only its clock from the store. */
export interface RunSource extends RunRef {
  store?: RunEstimates | undefined;
  view?: RunEstimateView | undefined;
}

export interface RunReading extends Readout {
  view: RunEstimateView;
}

const viewOf = (source: RunSource) => source.view ?? source.store?.get(source);

export function readRun(source: RunSource): RunReading | undefined {
  const view = viewOf(source);
  return view && { ...estimateReadout(view, (source.store ?? Date).now()), view };
}

/** Calls the listener whenever the reading may have changed. A paused or absent run needs no timer. */
export function watchRun(source: RunSource, listener: () => void): () => void {
  let stopTicks: (() => void) | undefined;
  const setTicking = (view?: RunEstimateView) => {
    if (view && !view.waitingSince) stopTicks ??= onTick(listener);
    else {
      stopTicks?.();
      stopTicks = undefined;
    }
  };
  setTicking(viewOf(source));
  const unsubscribe = source.store?.subscribe(() => {
    setTicking(viewOf(source));
    listener();
  });
  return () => {
    unsubscribe?.();
    setTicking();
  };
}
