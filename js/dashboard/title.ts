import { useEffect } from "react";
import type { RunEstimates } from "../src/headless/index.js";
import { onTick } from "../src/headless/ticker.js";
import { estimateReadout, type Readout, type RunEstimateView } from "../src/pure/index.js";
import { shorten } from "./format.js";
import { useConnection, useServer } from "./server.js";

const SOONEST_FIRST: Readout["state"][] = ["due", "live", "over", "elapsed"];

export const runName = (view: RunEstimateView) => view.label || view.lane || view.runId;

export const isWaiting = (view: RunEstimateView) => Boolean(view.waitingSince);

function waitingForYou(estimates: RunEstimates): string | undefined {
  const [first, ...others] = estimates.sessions().flatMap((session) => session.runEstimates.find(isWaiting) ?? []);
  if (!first) return undefined;
  const name = shorten(runName(first), 40);
  return `paused · ${others.length > 0 ? `${name} and ${others.length} more wait` : `${name} waits`} for you`;
}

function nextFinish(estimates: RunEstimates): string | undefined {
  const [next] = estimates
    .sessions()
    .flatMap((session) => session.runEstimates.slice(0, 1))
    .map((view) => ({ view, ...estimateReadout(view, estimates.now()) }))
    .sort((a, b) => SOONEST_FIRST.indexOf(a.state) - SOONEST_FIRST.indexOf(b.state) || a.leftMs - b.leftMs);
  if (!next) return undefined;
  const text = next.state === "elapsed" ? "running" : next.text;
  return `${text} · ${shorten(runName(next.view), 40)}`;
}

/** Keeps a session that waits for you in the tab's title, or else the one that should finish next. */
export function useTitle(view: string) {
  const { estimates } = useServer();
  const lost = useConnection().state === "lost";
  useEffect(() => {
    const update = () => {
      const title = `${lost ? "Not connected" : (waitingForYou(estimates) ?? nextFinish(estimates) ?? view)} · eta`;
      if (document.title !== title) document.title = title;
    };
    update();
    const stops = [estimates.subscribe(update), onTick(update)];
    return () => {
      for (const stop of stops) stop();
    };
  }, [estimates, lost, view]);
}
