import { useEffect } from "react";
import type { RunEstimates } from "../src/headless/index.js";
import { onTick } from "../src/headless/ticker.js";
import { estimateReadout, type Readout, type RunEstimateView } from "../src/pure/index.js";
import { shorten } from "./format.js";
import { useConnection, useServer } from "./server.js";

const SOONEST_FIRST: Readout["state"][] = ["due", "live", "over", "elapsed", "paused"];

export const runName = (view: RunEstimateView) => view.label || view.lane || view.runId;

function nextFinish(estimates: RunEstimates): string | undefined {
  const [next] = estimates
    .sessions()
    .flatMap((session) => session.runEstimates.slice(0, 1))
    .map((view) => ({ view, ...estimateReadout(view, estimates.now()) }))
    .sort((a, b) => SOONEST_FIRST.indexOf(a.state) - SOONEST_FIRST.indexOf(b.state) || a.leftMs - b.leftMs);
  if (!next) return undefined;
  const text = next.state === "paused" ? "paused" : next.state === "elapsed" ? "running" : next.text;
  return `${text} · ${shorten(runName(next.view), 40)}`;
}

/** Keeps the session that should finish next in the tab's title. */
export function useTitle(view: string) {
  const { estimates } = useServer();
  const connection = useConnection();
  useEffect(() => {
    const update = () => {
      const title = `${connection === "lost" ? "Not connected" : (nextFinish(estimates) ?? view)} · eta`;
      if (document.title !== title) document.title = title;
    };
    update();
    const stops = [estimates.subscribe(update), onTick(update)];
    return () => {
      for (const stop of stops) stop();
    };
  }, [estimates, connection, view]);
}
