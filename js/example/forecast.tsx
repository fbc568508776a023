import { useCallback, useMemo } from "react";
import { itemsOf } from "../dashboard/items.js";
import { errorWords, withFields } from "../dashboard/labels.js";
import { BatchTimeline } from "../dashboard/plots/batch.js";
import type { RunFile } from "../src/engine/index.js";
import { RangeAnswer } from "../src/react/index.js";
import { engineWith } from "./engine.js";
import { type Field, Fields, labelsOf, type Values } from "./fields.js";
import { useResult } from "./use-result.js";

/** The count to start from where neither the file nor a list gives one. */
const OPENING_COUNT = "10";

const FIELDS: Field[] = [
  { name: "remaining_items", label: "Runs to do", hint: "automatic" },
  { name: "lanes", label: "At once", hint: "automatic" },
  { name: "deadline", label: "Deadline", hint: "17:00 or 2h" },
  { name: "retry_failures", label: "Retry failures", choices: Object.entries({ "": "yes", false: "no" }) },
  { name: "avg_run_minutes", label: "Minutes a run", hint: "from the file" },
  { name: "items", label: "Items", hint: "Names, one a line, for a timeline", multiline: true },
];

export interface QuestionProps {
  /** What the user has typed. A field that is missing has its default. */
  typed: Values;
  onTyped(typed: Values): void;
}

function withDefaults(typed: Values, lanes: string[], { running }: RunFile): Values {
  const lane = lanes.find((name) => name === typed.lane) ?? running[0]?.lane ?? lanes[0] ?? "";
  const counted = typed.items?.trim() || running.some((run) => run.lane === lane);
  return { remaining_items: counted ? "" : OPENING_COUNT, ...typed, lane };
}

/** A question about a file, answered as `eta estimate --runs` does. */
export function Forecast({ file, typed, onTyped }: { file: RunFile } & QuestionProps) {
  const engine = useMemo(() => engineWith(file.runs), [file]);
  const lanes = useMemo(() => [...new Set([...file.runs, ...file.running].map((run) => run.lane))].sort(), [file]);
  const values = useMemo(() => withDefaults(typed, lanes, file), [typed, lanes, file]);
  const ask = useCallback(async () => {
    const items = itemsOf(values.items ?? "");
    return (await engine).estimateFile({ ...values, items, timeline: Boolean(items), unfinished: file.running });
  }, [engine, values, file]);
  const { value: answer, error, stale } = useResult(ask);
  const fields: Field[] = [{ name: "lane", label: "Lane", choices: lanes.map((lane) => [lane, lane]) }, ...FIELDS];
  const labels = labelsOf(fields);

  function change(name: string, value: string) {
    const next = { ...typed, [name]: value };
    // A count that is left over would add unnamed items to the list.
    if (name === "items") delete next.remaining_items;
    onTyped(next);
  }

  return (
    <section aria-label="Forecast">
      <Fields fields={fields} values={values} onChange={change} />
      <div className="outcome" aria-busy={stale}>
        {error && <p role="alert">{errorWords(error, labels)}</p>}
        <div aria-live="polite">{answer && <RangeAnswer answer={withFields(answer, labels)} />}</div>
        {answer && <BatchTimeline answer={answer} />}
      </div>
    </section>
  );
}
