import { useMemo } from "react";
import type { Answer } from "../../src/types.js";
import { axisOf } from "../axis.js";
import { count } from "../format.js";
import { Chart } from "./chart.js";
import { Legend } from "./legend.js";
import { drawTimeline, type Group, type Span, type Timeline } from "./timeline.js";

/** An answer's items, by lane. */
export function itemSpans({ items = [], chain = [] }: Answer): (Span & { lane: string })[] {
  const deciding = new Set(chain);
  return items.map(({ item, count: alike = 1, ...timing }) => ({
    ...timing,
    name: item ? item + (alike > 1 ? ` × ${alike}` : "") : count(alike, "unnamed item"),
    deciding: deciding.has(item),
  }));
}

function timelineOf(answer: Answer): Timeline {
  const spans = itemSpans(answer);
  const lanes = [...new Set(spans.map((span) => span.lane))];
  const { likely_seconds, worst_seconds } = answer;
  const whole = { name: "All items", likely_seconds, worst_seconds };
  const groupOf = (lane: string): Group => ({
    name: lane,
    likely_seconds: null,
    worst_seconds: null,
    spans: spans.filter((span) => span.lane === lane),
  });
  const groups = lanes.length > 1 ? [{ ...whole, spans: [] }, ...lanes.map(groupOf)] : [{ ...whole, spans }];
  return { axis: axisOf(answer), groups };
}

/** When each item of an answer should start and end. It draws nothing unless `timeline` was asked for. */
export function BatchTimeline({ answer }: { answer: Answer }) {
  const timeline = useMemo(() => timelineOf(answer), [answer]);
  if (!answer.items?.length) return null;
  const total = answer.items.reduce((sum, item) => sum + (item.count ?? 1), 0);
  const bars: Record<string, string> = answer.chain?.length
    ? { run: "decides the finish", task: "other items" }
    : { task: "items" };
  return (
    <div className="timeline">
      <Chart data={timeline} draw={drawTimeline} label={`A timeline of ${count(total, "item")}.`} />
      <Legend keys={{ ...bars, range: "finish, likely to worst" }} />
      <p className="legend">Each bar has that item's own even odds, so more can overlap than run at once.</p>
    </div>
  );
}
