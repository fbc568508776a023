import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { RangeAnswer } from "../../src/react/index.js";
import type { Answer, EstimateArgs } from "../../src/types.js";
import { clockAxis, durationAxis } from "../axis.js";
import { percent } from "../format.js";
import { withLabels, withRetryNote } from "../labels.js";
import { LaneField } from "../lane-field.js";
import { Empty, Failure, Field, Figure, Heading, Loading } from "../parts.js";
import { Chart } from "../plots/chart.js";
import { drawCurve } from "../plots/curve.js";
import { type Fields, useForm } from "../route.js";
import { useEngine, useLanes } from "../server.js";
import { FILL_HISTORY } from "./lanes.js";

const OPTIONS: [name: keyof EstimateArgs, label: string, example: string][] = [
  ["queue_ahead", "Queued ahead", "0"],
  ["running_minutes", "Running for", "5m, 12m"],
  ["avg_run_minutes", "Known run length", "10m"],
  ["guess_minutes", "Guessed length", "10m"],
  ["success_rate", "Success rate", "0.9"],
  ["review_minutes", "Review after", "15m"],
  ["daily_run_cap", "Runs a day", "no cap"],
  ["runs_left_today", "Left today", "all"],
  ["kanban_assignee", "Kanban assignee", "writer"],
  ["cron_job", "Cron job", "nightly"],
  ["waiting_on", "Waits until", "you approve"],
  ["timezone", "Time zone", "Asia/Tokyo"],
];
const FOLDED = [...OPTIONS.map(([name]) => name), "retry_failures"];
const NAMES = ["lane", "remaining_items", "lanes", "deadline", ...FOLDED];
const LABELS = [{ name: "remaining_items", label: "Items" }, ...OPTIONS.map(([name, label]) => ({ name, label }))];
const SOURCES = ["lane", "kanban_assignee", "cron_job", "avg_run_minutes", "guess_minutes"];

// Values go as typed: the core reads numbers and lengths from text, and words what is wrong with them.
function toArgs({ running_minutes, ...fields }: Fields): EstimateArgs {
  // A comma with a digit right after it may be a decimal mark, so it is left to the core.
  const running = running_minutes?.split(/,(?!\d)|(?<=[a-z]),/i).filter((length) => length.trim());
  return { ...fields, running_minutes: running, curve: true } as EstimateArgs;
}

export function Estimate() {
  const lanes = useLanes();
  return (
    <>
      <Heading title="Estimate" about="When some work will be done, from how its runs have really gone." />
      {lanes.isFetched ? <Question busiestLane={lanes.data?.lanes[0]?.[0]} /> : <Loading />}
    </>
  );
}

function Question({ busiestLane }: { busiestLane: string | undefined }) {
  const engine = useEngine();
  const form = useForm("estimate", NAMES, (given): Fields => {
    if (Object.keys(given).some((name) => name !== "lane")) return {};
    return { lane: busiestLane ?? "", remaining_items: "10" };
  });
  const [unfolded] = useState(() => FOLDED.some((name) => form.settled[name]));
  const asked = SOURCES.some((name) => form.settled[name]);
  const query = useQuery({
    queryKey: ["estimate", form.settled],
    queryFn: () => engine.estimate(toArgs(form.settled)),
    placeholderData: keepPreviousData,
    enabled: asked,
    // An answer's times count from when it was made, so an old one is not shown again.
    gcTime: 0,
  });
  // The last good answer stays, dimmed, while a field is half typed.
  const [answer, setAnswer] = useState<Answer>();
  if (query.data && query.data !== answer) setAnswer(query.data);
  return (
    <div className="question">
      <form className="card stack" aria-label="The work" onSubmit={(event) => event.preventDefault()}>
        <LaneField {...form.bind("lane")} />
        <div className="pairs">
          <Field label="Items" inputMode="numeric" {...form.bind("remaining_items")} />
          <Field label="Lanes at once" inputMode="numeric" placeholder="1" {...form.bind("lanes")} />
        </div>
        <Field label="Deadline" placeholder="17:00, tomorrow 9am or 2h" {...form.bind("deadline")} />
        {query.isError && <Failure query={query} message={withLabels(query.error.message, LABELS)} />}
        <details open={unfolded}>
          <summary>More options</summary>
          <div className="pairs">
            {OPTIONS.map(([name, label, example]) => (
              <Field key={name} label={label} placeholder={example} {...form.bind(name)} />
            ))}
            <label className="field">
              <span>Failed items</span>
              <select {...form.bind("retry_failures")}>
                <option value="">Run again</option>
                <option value="false">Count as done</option>
              </select>
            </label>
          </div>
        </details>
      </form>
      {!asked ? (
        <Empty
          title={busiestLane ? "Choose a lane" : "No history to go by"}
          commands={busiestLane ? undefined : FILL_HISTORY}
        >
          An estimate rests on a lane’s past runs, or on a known run length under “More options”.
        </Empty>
      ) : answer ? (
        <Result answer={answer} stale={query.isError} />
      ) : query.isError ? (
        <Empty title="No answer yet">The message in the form says why.</Empty>
      ) : (
        <Loading />
      )}
    </div>
  );
}

function Result({ answer, stale }: { answer: Answer; stale: boolean }) {
  const axis = answer.clock_starts_when ? durationAxis : clockAxis(answer);
  const {
    likely_seconds: likely,
    worst_seconds: worst,
    chance_by_deadline: chance,
    quantile_seconds: quantiles,
  } = answer;
  const points = Object.entries(quantiles ?? {}).map(
    ([name, seconds]) => `${name.slice(1)}% by ${axis.label(seconds)}`,
  );
  return (
    <section className={stale ? "card stack stale" : "card stack"} aria-label="The answer">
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
      <RangeAnswer answer={withRetryNote(answer, "“Failed items” under “More options” is “Count as done”")} />
      {answer.status === "no_data" && <pre>{FILL_HISTORY.join("\n")}</pre>}
    </section>
  );
}
