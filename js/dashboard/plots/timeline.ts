import * as Plot from "@observablehq/plot";
import type { TimeAxis } from "../axis.js";
import { shorten } from "../format.js";
import { ACCENT, MUTED, SURFACE, TIP } from "./chart.js";

const ROW_PX = 26;
const LETTER_PX = 7;
const MARGIN_PX = 24;
/** A group with more at once than this has them drawn over each other. */
const MOST_ROWS = 8;
/** How many rows under a group's name its range is drawn, clear of a long name. */
const RANGE_DROP = 0.55;

/** A task or an item, from its likely start to its likely end. */
export interface Span {
  name: string;
  running: boolean;
  deciding: boolean;
  start_seconds: number;
  end_seconds: number;
}

/** An assignee or a lane, with its finish where that is known. */
export interface Group {
  name: string;
  likely_seconds: number | null;
  worst_seconds: number | null;
  spans: Span[];
}

export interface Timeline {
  axis: TimeAxis;
  groups: Group[];
}

type Bar = Span & { row: number; clearUntil: number };

/** Gives each group a row for its range, then as few rows as keep its spans apart. */
function arrange(groups: Group[]) {
  const heads: (Group & { row: number })[] = [];
  const bars: Bar[] = [];
  let rows = 0;
  for (const group of groups) {
    heads.push({ ...group, row: rows });
    rows += group.worst_seconds === null ? 1 : RANGE_DROP + 0.75;
    const lasts: Bar[] = [];
    for (const span of [...group.spans].sort((a, b) => a.start_seconds - b.start_seconds)) {
      const ends = lasts.map((bar) => bar.end_seconds);
      let free = ends.findIndex((end) => end <= span.start_seconds);
      if (free < 0) free = ends.length < MOST_ROWS ? ends.length : ends.indexOf(Math.min(...ends));
      const before = lasts[free];
      if (before) before.clearUntil = Math.min(before.end_seconds, span.start_seconds);
      const bar = { ...span, row: rows + free, clearUntil: span.end_seconds };
      lasts[free] = bar;
      bars.push(bar);
    }
    rows += lasts.length + 0.25;
  }
  return { heads, rows, bars: bars.sort((a, b) => Number(a.deciding) - Number(b.deciding)) };
}

export function drawTimeline({ axis, groups }: Timeline, width: number): Plot.PlotOptions {
  const { heads, bars, rows } = arrange(groups);
  const ranges = heads.filter((head) => head.worst_seconds !== null);
  const latest = bars.reduce((end, bar) => Math.max(end, bar.end_seconds), 1);
  const to = Math.max(latest, ...heads.map((head) => head.worst_seconds ?? 0));
  const letters = (bar: Bar) =>
    Math.floor((((bar.clearUntil - bar.start_seconds) / to) * (width - MARGIN_PX) - 12) / LETTER_PX);
  const span = { x1: "start_seconds", x2: "end_seconds" };
  const rangeRow = (head: { row: number }) => head.row + RANGE_DROP;
  const title = (bar: Bar) =>
    [
      shorten(bar.name, 80),
      `${bar.running ? "running" : axis.label(bar.start_seconds)} to ${axis.label(bar.end_seconds)}`,
      ...(bar.deciding ? ["decides the finish"] : []),
    ].join("\n");
  return {
    height: rows * ROW_PX + 28,
    margin: 0,
    marginTop: 28,
    marginRight: MARGIN_PX,
    x: {
      domain: [0, to],
      axis: "top",
      label: null,
      tickSize: 0,
      tickPadding: 10,
      grid: true,
      ...axis.ticks(to * (28 / width), to, width / 100),
    },
    y: { domain: [rows - 0.5, -0.5], axis: null },
    marks: [
      Plot.ruleY(ranges, { y: rangeRow, x1: "likely_seconds", x2: "worst_seconds", stroke: MUTED, strokeWidth: 2 }),
      Plot.dot(ranges, { y: rangeRow, x: "likely_seconds", r: 4, fill: MUTED }),
      Plot.ruleX(ranges, {
        x: "worst_seconds",
        y1: (head) => rangeRow(head) - 0.18,
        y2: (head) => rangeRow(head) + 0.18,
        stroke: MUTED,
        strokeWidth: 2,
      }),
      Plot.text(heads, {
        y: "row",
        frameAnchor: "left",
        text: (head) => shorten(head.name, Math.floor(width / 9)),
        fill: "var(--text)",
        stroke: SURFACE,
        strokeWidth: 4,
        fontSize: 13,
        fontWeight: 600,
      }),
      Plot.rect(bars, {
        ...span,
        y1: (bar) => bar.row - 0.42,
        y2: (bar) => bar.row + 0.42,
        fill: (bar) => (bar.deciding ? ACCENT : "var(--bar)"),
        // A gap between bars would swallow the thin ones of a large board.
        insetRight: bars.length > 100 ? -0.3 : 1.5,
        rx: bars.length > 100 ? 0 : 4,
      }),
      Plot.text(bars, {
        filter: (bar) => letters(bar) >= 5,
        x: "start_seconds",
        y: "row",
        dx: 7,
        textAnchor: "start",
        text: (bar) => shorten(bar.name.replace(/\s+/g, " "), letters(bar)),
        fill: (bar) => (bar.deciding ? SURFACE : "var(--text)"),
        fontSize: 11.5,
      }),
      Plot.tip(bars, Plot.pointer({ ...span, ...TIP, y: "row", maxRadius: 120, title })),
    ],
  };
}
