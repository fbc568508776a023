import { isRunEstimated, type Readout, type RunEstimateView } from "../pure/index.js";
import { lostWords, tooltipWords } from "../pure/words.js";
import type { RunEstimates } from "./store.js";
import { onTick } from "./ticker.js";
import { readRun } from "./watch.js";

export interface SidebarLiveOptions {
  estimates: RunEstimates;
  /** Whether rows show run details (default true). A function is asked each time. */
  runDetails?: boolean | (() => boolean);
  /** The rest of a sidebar's options, such as `activity` and `badges`, are the app's business. */
  [other: string]: unknown;
}

/** What a running session's row shows. */
export interface SidebarRow {
  /** "~12m", or the elapsed time until there is an estimate. With run details off, "Working ~12m" or "Working". */
  text: string;
  tooltip: string;
  state: Readout["state"];
  problem: RunEstimateView["problem"];
}

export interface SidebarLive {
  /** A session's row, the same object until it changes; undefined when the session is not running. */
  row(sessionId: string): SidebarRow | undefined;
  /** Calls the listener when a row changes, until the returned function is called. */
  subscribe(listener: () => void): () => void;
}

/** Words a sidebar's rows, for an app that draws them itself. */
export function createSidebarLive({ estimates, runDetails = true }: SidebarLiveOptions): SidebarLive {
  const shown = new WeakMap<RunEstimateView, SidebarRow>();

  function row(sessionId: string): SidebarRow | undefined {
    const reading = readRun({ store: estimates, sessionId });
    if (!reading) return undefined;
    const { view, state, lost } = reading;
    const details = typeof runDetails === "function" ? runDetails() : runDetails;
    const brief = isRunEstimated(view) ? `Working ${reading.text}` : "Working";
    const text = details || lost ? reading.text : brief;
    const tooltip = lost ? lostWords(lost.message) : tooltipWords(view, reading);
    const next = { text, tooltip, state, problem: view.problem };
    if (JSON.stringify(next) !== JSON.stringify(shown.get(view))) shown.set(view, next);
    return shown.get(view);
  }

  const allRows = () => JSON.stringify(estimates.sessions().map(({ sessionId }) => [sessionId, row(sessionId)]));

  return {
    row,
    subscribe(listener) {
      let last = allRows();
      const check = () => {
        const before = last;
        last = allRows();
        if (last !== before) listener();
      };
      const stops = [estimates.subscribe(check), onTick(check)];
      return () => {
        for (const stop of stops) stop();
      };
    },
  };
}
