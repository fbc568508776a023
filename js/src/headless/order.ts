import type { RunEstimateView } from "../types.js";

type Key = (view: RunEstimateView) => number;

const by =
  (...keys: Key[]) =>
  (a: RunEstimateView, b: RunEstimateView): number =>
    keys.map((key) => key(a) - key(b)).find(Boolean) ?? 0;

const counters: Key[] = [(view) => view.startedAt, (view) => view.seq ?? 0];

/** Positive when the first view is certainly the newer, negative when the second is. */
export const compareCounters = by(...counters);

/** The same, but views with no `seq` are told apart by their times, each of which only grows. */
export const compareTimes = by(
  ...counters,
  (view) => Math.max(view.at ?? 0, view.problem?.at ?? 0),
  (view) => view.waitMs ?? 0,
  (view) => view.waitingSince ?? 0,
);

/** Puts the session's own run first. Where each turn has a run of its own, that is the latest. */
export function ownFirst(sessionId: string, views: RunEstimateView[]): RunEstimateView[] {
  const own =
    views.find((view) => String(view.runId) === sessionId) ??
    views.filter((view) => !view.depth).sort((a, b) => b.startedAt - a.startedAt)[0];
  return own ? [own, ...views.filter((view) => view !== own)] : views;
}
