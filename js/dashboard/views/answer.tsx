import { useMemo } from "react";
import { RangeAnswer } from "../../src/react/index.js";
import type { Answer } from "../../src/types.js";
import { axisOf } from "../axis.js";
import { percent } from "../format.js";
import { withFields } from "../labels.js";
import { Figure } from "../parts.js";
import { BatchTimeline, itemSpans } from "../plots/batch.js";
import { Chart } from "../plots/chart.js";
import { drawCurve } from "../plots/curve.js";
import { LABELS } from "../question.js";
import { SpanTable } from "../spans.js";
import { FILL_HISTORY } from "./lanes.js";

/** An idle cron job's own range is for a run that starts now, while its words are of the next run. */
function asWorded(answer: Answer): Answer {
  const {
    next_likely_seconds,
    next_worst_seconds,
    next_likely_at = null,
    next_worst_at = null,
  } = answer.key_numbers.cron ?? {};
  if (next_likely_seconds === undefined || next_worst_seconds === undefined) return answer;
  return {
    ...answer,
    likely_seconds: next_likely_seconds,
    worst_seconds: next_worst_seconds,
    likely_at: next_likely_at,
    worst_at: next_worst_at,
    curve_seconds: [],
  };
}

/** An estimate's answer. A stale one is not to the question as it stands. */
export function Result({ reply, stale }: { reply: Answer; stale: boolean }) {
  const answer = useMemo(() => asWorded(reply), [reply]);
  const axis = axisOf(answer);
  const { likely_seconds: likely, worst_seconds: worst, chance_by_deadline: chance } = answer;
  const points = Object.entries(answer.quantile_seconds ?? {}).map(
    ([name, seconds]) => `${name.slice(1)}% by ${axis.label(seconds)}`,
  );
  const card = stale ? "card stack stale" : "card stack";
  return (
    <div className="stack">
      <section className={card} aria-label="The answer" aria-busy={stale}>
        {likely !== null && worst !== null && answer.status !== "done" && (
          <dl className="figures large" aria-live="polite" aria-atomic="true">
            <Figure name="Likely">{axis.label(likely)}</Figure>
            <Figure name="Worst">{axis.label(worst)}</Figure>
            {chance !== null && (
              <Figure name="By deadline" warn={chance < 0.5}>
                {percent(chance)}
              </Figure>
            )}
          </dl>
        )}
        {answer.curve_seconds?.length ? (
          <div>
            <Chart data={answer} draw={drawCurve} label={`The chance of being done: ${points.join(", ")}.`} />
            <small className="centred">
              The chance of being done by each time,{" "}
              {answer.clock_starts_when ? "once the clock starts" : `in ${answer.timezone}`}
            </small>
          </div>
        ) : null}
        <RangeAnswer answer={withFields(answer, LABELS)} />
        {answer.status === "no_data" && !answer.suggested_lane && <pre>{FILL_HISTORY.join("\n")}</pre>}
      </section>
      {answer.items?.length ? (
        <section className={card} aria-label="Timeline" aria-busy={stale}>
          <h2>Timeline</h2>
          <BatchTimeline answer={answer} />
          <SpanTable noun="Item" rows={itemSpans(answer)} axis={axis} />
        </section>
      ) : null}
    </div>
  );
}
