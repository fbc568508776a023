import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Answer } from "../../src/types.js";
import { LaneField } from "../lane-field.js";
import { Choice, Empty, Failure, Field, Heading, Loading } from "../parts.js";
import { displacedBy, isAsked, isHermesWork, LABELS, type Name, opening, toArgs } from "../question.js";
import { RetryField } from "../retry-field.js";
import { type Binding, type Form, useForm } from "../route.js";
import { useEngine, useLanes } from "../server.js";
import { Result } from "./answer.js";
import { FILL_HISTORY } from "./lanes.js";

/** The fields under "More options", each with an example or what it means when empty. */
const OPTIONS: [name: Name, placeholder: string][] = [
  ["queue_ahead", "0"],
  ["running_minutes", "5m, 12m"],
  ["avg_run_minutes", "10m"],
  ["guess_minutes", "10m"],
  ["success_rate", "90%"],
  ["review_minutes", "15m"],
  ["daily_run_cap", "no cap"],
  ["runs_left_today", "all"],
  ["reset_hour", "hour 0"],
  ["waiting_on", "you approve"],
  ["kanban_assignee", "writer"],
  ["board", "the current one"],
  ["cron_job", "nightly"],
  ["timezone", "Asia/Tokyo"],
];
const FOLDED = [...OPTIONS.map(([name]) => name), "retry_failures", "method"];
const METHODS = { "": "Automatic", simulation: "Simulation", formula: "Formula" };

export function Estimate() {
  const lanes = useLanes();
  const names = lanes.data?.lanes.map(([name]) => name);
  return (
    <>
      <Heading title="Estimate" about="When some work will be done, from how its runs have really gone." />
      {lanes.isFetched ? <Question busiestLane={names?.[0]} noHistory={names?.length === 0} /> : <Loading />}
    </>
  );
}

function Question({ busiestLane, noHistory }: { busiestLane: string | undefined; noHistory: boolean }) {
  const engine = useEngine();
  const form = useForm("estimate", Object.keys(LABELS), (given) => opening(given, busiestLane));
  const asked = isAsked(form.settled);
  const query = useQuery({
    queryKey: ["estimate", form.settled],
    queryFn: () => engine.estimate(toArgs(form.settled)),
    placeholderData: keepPreviousData,
    enabled: asked,
    // An answer's times count from when it was made, so an old one is not shown again.
    gcTime: 0,
  });
  // The last good answer stays, dimmed, until there is one to the question as it stands.
  const [answer, setAnswer] = useState<Answer>();
  if (query.data && query.data !== answer) setAnswer(query.data);
  const current = query.isSuccess && !query.isPlaceholderData && !form.typing;
  return (
    <div className="question">
      <QuestionForm form={form}>{query.isError && <Failure query={query} labels={LABELS} />}</QuestionForm>
      {!asked ? (
        <Empty
          title={noHistory ? "No history to go by" : "Choose a lane"}
          commands={noHistory ? FILL_HISTORY : undefined}
        >
          An estimate rests on a lane’s past runs, or on a known run length under “More options”.
        </Empty>
      ) : answer ? (
        <Result reply={answer} stale={!current} />
      ) : query.isError ? (
        <Empty title="No answer yet">The message in the form says why.</Empty>
      ) : (
        <Loading />
      )}
    </div>
  );
}

function QuestionForm({ form, children: failure }: { form: Form; children: ReactNode }) {
  const [opened] = useState(form.settled);

  function bind(name: Name): Binding & { label: string } {
    const { value } = form.bind(name);
    const onChange: Binding["onChange"] = ({ target }) => {
      const begun = value.trim() === "" && target.value.trim() !== "";
      form.set({ ...(begun && displacedBy(name)), [name]: target.value });
    };
    return { name, value, onChange, label: LABELS[name] };
  }

  const counted = isHermesWork(form.settled) || form.settled.items || form.settled.batch;
  const { label: listLabel, ...list } = bind("items");
  return (
    <form className="card stack" aria-label="The work" onSubmit={(event) => event.preventDefault()}>
      <LaneField {...bind("lane")} />
      <div className="pairs">
        <Field inputMode="numeric" placeholder={counted ? "all left" : ""} {...bind("remaining_items")} />
        <Field inputMode="numeric" placeholder={counted ? "automatic" : "1"} {...bind("lanes")} />
      </div>
      <Field placeholder="17:00, tomorrow 9am or 2h" {...bind("deadline")} />
      {failure}
      <details open={Boolean(opened.items || opened.batch)} hidden={isHermesWork(form.settled)}>
        <summary>List the items</summary>
        <div className="stack">
          <label className="field">
            <span>{listLabel}</span>
            <textarea rows={6} wrap="off" spellCheck={false} placeholder={"One a line, in order, or JSON"} {...list} />
          </label>
          <Field placeholder="Its id" {...bind("batch")} />
        </div>
      </details>
      <details open={FOLDED.some((name) => opened[name])}>
        <summary>More options</summary>
        <div className="pairs">
          {OPTIONS.map(([name, placeholder]) => (
            <Field key={name} placeholder={placeholder} {...bind(name)} />
          ))}
          <RetryField {...form.bind("retry_failures")} />
          <Choice choices={METHODS} {...bind("method")} />
        </div>
      </details>
    </form>
  );
}
