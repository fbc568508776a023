import { estimateReadout, type Readout, type RunEstimateView } from "../pure/index.js";
import { OUT_OF_TOUCH } from "../pure/words.js";
import { type Connection, idText, type RunEstimates, type RunRef } from "./store.js";
import { onTick } from "./ticker.js";

/** A run in a store, or a view given outright, which then takes only its clock from the store. */
export interface RunSource extends RunRef {
  store?: RunEstimates | undefined;
  view?: RunEstimateView | undefined;
}

export interface RunReading extends Readout {
  view: RunEstimateView;
  /** Set while the view may be out of date. The text then says so, and gives no time. */
  lost?: Connection;
}

const viewOf = (source: RunSource) => source.view ?? source.store?.get(source);

/** The store's connection, if the run's view depends on it and it is lost. */
export function lostConnection({ store, view, sessionId, runId, callId }: RunSource): Connection | undefined {
  if (view || ![sessionId, runId, callId].some(idText)) return undefined;
  // An app's own store may have no such method.
  const connection = store?.connection?.();
  return connection?.state === "lost" ? connection : undefined;
}

export function readRun(source: RunSource): RunReading | undefined {
  const view = viewOf(source);
  if (!view) return undefined;
  const reading = { ...estimateReadout(view, (source.store ?? Date).now()), view };
  const lost = lostConnection(source);
  return lost ? { ...reading, text: OUT_OF_TOUCH, lost } : reading;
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
