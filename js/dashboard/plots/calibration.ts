import * as Plot from "@observablehq/plot";
import type { BacktestScore } from "../../src/types.js";
import { percent } from "../format.js";
import { ACCENT, MUTED, SURFACE, TIP, WARN } from "./chart.js";

/** Promised odds against how often they held. The formula promises only its likely and its worst. */
export function drawCalibration({ calibration, formula }: BacktestScore, width: number): Plot.PlotOptions {
  const eta = calibration.map((point) => ({ ...point, by: "eta" }));
  const plain = formula
    ? [
        { promised: 0.5, held: formula.done_by_likely, by: "formula" },
        { promised: 0.9, held: formula.done_by_worst, by: "formula" },
      ]
    : [];
  const xy = { x: "promised", y: "held" };
  const scale = {
    domain: [0, 1],
    ticks: [0, 0.25, 0.5, 0.75, 1],
    tickFormat: "%",
    tickSize: 0,
    tickPadding: 8,
    grid: true,
  };
  const title = (point: (typeof eta)[number]) =>
    `${point.by} promised ${percent(point.promised)}\nit held ${percent(point.held)} of the time`;
  return {
    height: Math.min(width, 420),
    marginTop: 30,
    marginLeft: 46,
    marginBottom: 44,
    x: { ...scale, label: "Promised chance" },
    y: { ...scale, label: "How often it held" },
    marks: [
      Plot.line([0, 1], { x: Plot.identity, y: Plot.identity, stroke: MUTED, strokeWidth: 1, strokeDasharray: "4 4" }),
      Plot.line(eta, { ...xy, stroke: ACCENT, strokeWidth: 2.5 }),
      Plot.dot(eta, { ...xy, r: 4.5, fill: ACCENT, stroke: SURFACE }),
      Plot.dot(plain, { ...xy, r: 5.5, symbol: "diamond2", stroke: WARN, strokeWidth: 2 }),
      Plot.tip([...eta, ...plain], Plot.pointer({ ...xy, ...TIP, title })),
    ],
  };
}
