import * as Plot from "@observablehq/plot";
import type { BoardAssignee, BoardReply, BoardTask } from "../../src/types.js";
import { clockAxis } from "../axis.js";
import { shorten } from "../format.js";
import { ACCENT, MUTED, SURFACE, TIP } from "./chart.js";

const ROW_PX = 26;
const LETTER_PX = 7;
const MARGIN_PX = 24;
/** An assignee with more tasks at once than this has them drawn over each other. */
const MOST_ROWS = 8;
/** How many rows under an assignee's name their range is drawn, clear of a long name. */
const RANGE_DROP = 0.55;

type Bar = BoardTask & { row: number; deciding: boolean };

/** Gives each assignee a row for their range, then as few rows as keep their tasks apart. */
function arrange(board: BoardReply) {
  const chain = new Set(board.chain);
  const heads: (BoardAssignee & { row: number })[] = [];
  const bars: Bar[] = [];
  let rows = 0;
  for (const assignee of board.assignees) {
    const tasks = board.tasks.filter((task) => task.assignee === assignee.name);
    if (tasks.length === 0) continue;
    heads.push({ ...assignee, row: rows });
    rows += RANGE_DROP + 0.75;
    const ends: number[] = [];
    for (const task of tasks) {
      let free = ends.findIndex((end) => end <= task.start_seconds);
      if (free < 0) free = ends.length < MOST_ROWS ? ends.length : ends.indexOf(Math.min(...ends));
      ends[free] = task.end_seconds;
      bars.push({ ...task, row: rows + free, deciding: chain.has(task.id) });
    }
    rows += ends.length + 0.25;
  }
  return { heads, rows, bars: bars.sort((a, b) => Number(a.deciding) - Number(b.deciding)) };
}

export function drawTimeline(board: BoardReply, width: number): Plot.PlotOptions {
  const axis = clockAxis(board);
  const { heads, bars, rows } = arrange(board);
  const latest = bars.reduce((end, bar) => Math.max(end, bar.end_seconds), board.worst_seconds ?? 1);
  const to = Math.max(latest, ...heads.map((head) => head.worst_seconds ?? 0));
  const letters = (bar: Bar) =>
    Math.floor((((bar.end_seconds - bar.start_seconds) / to) * (width - MARGIN_PX) - 12) / LETTER_PX);
  const span = { x1: "start_seconds", x2: "end_seconds" };
  const rangeRow = (head: { row: number }) => head.row + RANGE_DROP;
  const title = (bar: Bar) =>
    [
      shorten(bar.title || bar.id, 80),
      `${bar.running ? "running" : axis.label(bar.start_seconds)} to ${axis.label(bar.end_seconds)}`,
      ...(bar.deciding ? ["on the deciding chain"] : []),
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
      Plot.ruleY(heads, { y: rangeRow, x1: "likely_seconds", x2: "worst_seconds", stroke: MUTED, strokeWidth: 2 }),
      Plot.dot(heads, { y: rangeRow, x: "likely_seconds", r: 4, fill: MUTED }),
      Plot.ruleX(heads, {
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
        text: (bar) => shorten((bar.title || bar.id).replace(/\s+/g, " "), letters(bar)),
        fill: (bar) => (bar.deciding ? SURFACE : "var(--text)"),
        fontSize: 11.5,
      }),
      Plot.tip(bars, Plot.pointer({ ...span, ...TIP, y: "row", maxRadius: 120, title })),
    ],
  };
}
