import { type ReactElement, useContext, useEffect, useRef } from "react";
import { type Chip, createChip } from "../element/chip.js";
import type { RunEstimateView, RunRef } from "../headless/index.js";
import { StoreContext } from "./store.js";

export interface RunEstimateChipProps extends RunRef {
  /** A view to show, in place of a run in the provider's store. */
  view?: RunEstimateView | undefined;
  className?: string | undefined;
}

/** A run's time left. It is empty on a server and while the run is not running; ticks cause no React render. */
export function RunEstimateChip({ sessionId, runId, callId, view, className }: RunEstimateChipProps): ReactElement {
  const store = useContext(StoreContext);
  const host = useRef<HTMLSpanElement>(null);
  const chip = useRef<Chip | null>(null);
  useEffect(() => {
    chip.current = host.current && createChip(host.current);
    return chip.current?.remove;
  }, []);
  // Apart from the above, so that a new view keeps the focus and an open tooltip.
  useEffect(
    () => chip.current?.show({ store, sessionId, runId, callId, view }),
    [store, sessionId, runId, callId, view],
  );
  return <span ref={host} className={className} />;
}
