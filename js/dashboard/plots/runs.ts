import * as Plot from "@observablehq/plot";
import type { Run } from "../../src/types.js";
import { duration } from "../format.js";
import { ACCENT, BAD, MUTED, TIP } from "./chart.js";

export const RUNS_DRAWN = 48;

export interface LaneRuns {
  runs: Run[];
  typical: number | null;
  when?: (at: number) => string;
}

/** A bar for each run, with the newest on the right and a cross over each failure. */
export function drawRuns({ runs, typical, when }: LaneRuns): Plot.PlotOptions {
  const bars = runs.map((run, i) => ({ ...run, slot: RUNS_DRAWN - runs.length + i }));
  const longest = Math.max(typical ?? 0, ...runs.map((run) => run.duration_seconds)) || 1;
  const top = { x: "slot", y: "duration_seconds" };
  const title = (run: Run) =>
    `${duration(run.duration_seconds)}${run.success ? "" : ", failed"}\n${when?.(run.started_at) ?? ""}`.trim();
  return {
    height: 96,
    margin: 0,
    marginTop: 14,
    marginBottom: 6,
    marginLeft: 64,
    x: { axis: null, domain: [-0.5, RUNS_DRAWN - 0.5] },
    y: { domain: [0, longest], ticks: [0, longest], tickFormat: duration, tickSize: 0, tickPadding: 6, label: null },
    marks: [
      Plot.rectY(bars, {
        x1: (run) => run.slot - 0.36,
        x2: (run) => run.slot + 0.36,
        y2: "duration_seconds",
        y1: 0,
        fill: (run) => (run.success ? ACCENT : BAD),
        fillOpacity: 0.7,
        insetTop: -1,
        rx: 1,
      }),
      Plot.ruleY([typical], { stroke: MUTED, strokeDasharray: "2 3" }),
      Plot.dot(bars, { ...top, filter: (run) => !run.success, symbol: "times", stroke: BAD, r: 2.5, dy: -7 }),
      Plot.tip(bars, Plot.pointerX({ ...top, ...TIP, title })),
    ],
  };
}
