import { createContext, type ReactElement, type ReactNode, useContext, useMemo, useSyncExternalStore } from "react";
import type { RunEstimates, RunRef } from "../headless/index.js";
import { type RunReading, readRun, watchRun } from "../headless/watch.js";

export const StoreContext = createContext<RunEstimates | undefined>(undefined);

/** Gives the chips and hooks below it a store. Starting the store is left to the app. */
export function RunEstimatesProvider(props: { store: RunEstimates; children?: ReactNode }): ReactElement {
  return <StoreContext.Provider value={props.store}>{props.children}</StoreContext.Provider>;
}

// The server's clock is not the browser's, so neither it nor the hydrating render shows a time.
const nothing = () => undefined;

const SHOWN = ["view", "text", "state", "lost"] as const;

/**
 * A run's readout and `view`, or undefined when it is not running. A string names a session's own run.
 * The component renders again only when the text, the state or the view changes.
 */
export function useRunEstimate(run: string | RunRef): RunReading | undefined {
  const store = useContext(StoreContext);
  const { sessionId, runId, callId }: RunRef = typeof run === "object" ? run : { sessionId: run };
  const { subscribe, read } = useMemo(() => {
    const source = { store, sessionId, runId, callId };
    let last: RunReading | undefined;
    return {
      subscribe: (listener: () => void) => watchRun(source, listener),
      read() {
        const next = readRun(source);
        if (SHOWN.some((key) => next?.[key] !== last?.[key])) last = next;
        return last;
      },
    };
  }, [store, sessionId, runId, callId]);
  return useSyncExternalStore(subscribe, read, nothing);
}
