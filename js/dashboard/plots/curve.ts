import * as Plot from "@observablehq/plot";
import type { Answer } from "../../src/types.js";
import { axisOf } from "../axis.js";
import { ACCENT, SURFACE, TIP, WARN } from "./chart.js";

const LABEL_PX = 140;

/** The chance of being done by each moment, marked with likely, worst and the deadline. */
export function drawCurve(answer: Answer, width: number): Plot.PlotOptions {
  const axis = axisOf(answer);
  const curve = (answer.curve_seconds ?? []).map((x, i) => ({ x, y: (i + 1) / 100 }));
  const first = curve[0]?.x ?? 0;
  const last = curve.at(-1)?.x ?? 0;
  const spread = Math.max(last - first, last / 10, 1);
  const deadline = answer.deadline_at ? (Date.parse(answer.deadline_at) - Date.parse(answer.as_of)) / 1000 : null;
  // A far deadline would squeeze the curve into a line, so it is pointed to from the edge.
  const edge = deadline === null ? first : Math.min(Math.max(deadline, first - spread, 0), last + spread);
  const from = Math.max(Math.min(first, edge) - spread / 12, 0);
  const to = Math.max(last, edge) + spread / 12;
  const fitsLeftOf = (x: number) => ((x - from) / (to - from)) * width > LABEL_PX;
  // The curve rises, so a label is clear of it above and to the left, or below and to the right.
  const sideOf = (x: number) =>
    fitsLeftOf(x)
      ? ({ textAnchor: "end", dx: -8, dy: -10 } as const)
      : ({ textAnchor: "start", dx: 8, dy: 12 } as const);
  const label = { fontSize: 12, fontWeight: 600, stroke: SURFACE, strokeWidth: 4 };
  const xy = { x: "x", y: "y" };

  const point = (name: string, x: number | null, y: number) =>
    x === null
      ? []
      : [
          Plot.ruleX([x], { y1: 0, y2: y, stroke: ACCENT, strokeOpacity: 0.45 }),
          Plot.dot([[x, y]], { r: 5, fill: ACCENT, stroke: SURFACE, strokeWidth: 2 }),
          Plot.text([[x, y]], {
            ...label,
            ...sideOf(x),
            text: () => `${name} ${axis.label(x)}`,
            fill: "var(--text)",
          }),
        ];
  const deadlineLabel = (at: number) => `${at < edge ? "← " : ""}deadline ${axis.label(at)}${at > edge ? " →" : ""}`;
  const { textAnchor } = sideOf(edge);
  return {
    height: width < 500 ? 240 : 300,
    marginTop: 28,
    marginLeft: 42,
    marginRight: 24,
    x: { domain: [from, to], label: null, tickSize: 0, tickPadding: 10, ...axis.ticks(from, to, width / 100) },
    y: { domain: [0, 1], label: null, tickSize: 0, ticks: [0, 0.25, 0.5, 0.75, 1], tickFormat: "%", grid: true },
    marks: [
      Plot.areaY(curve, { ...xy, fill: ACCENT, fillOpacity: 0.1 }),
      Plot.line(curve, { ...xy, stroke: ACCENT, strokeWidth: 2.5 }),
      deadline === null
        ? []
        : [
            Plot.ruleX(deadline === edge ? [edge] : [], {
              stroke: WARN,
              strokeWidth: 1.5,
              strokeDasharray: "4 4",
              insetTop: -6,
            }),
            Plot.text([[edge, 1]], { ...label, textAnchor, text: () => deadlineLabel(deadline), fill: WARN, dy: -16 }),
          ],
      point("likely", answer.likely_seconds, 0.5),
      point("worst", answer.worst_seconds, 0.9),
      Plot.tip(
        curve,
        Plot.pointerX({ ...xy, ...TIP, title: ({ x, y }) => `${Math.round(y * 100)}% by ${axis.label(x)}` }),
      ),
    ],
  };
}
