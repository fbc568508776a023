import { useCallback, useMemo, useState } from "react";
import { withLabels, withRetryNote } from "../dashboard/labels.js";
import type { Engine, Run } from "../src/engine/index.js";
import { RangeAnswer } from "../src/react/index.js";
import { type Field, Fields, type Values } from "./fields.js";
import { useResult } from "./use-result.js";

export function Forecast({ engine, runs }: { engine: Promise<Engine>; runs: Run[] }) {
  const lanes = useMemo(() => [...new Set(runs.map((run) => run.lane))].sort(), [runs]);
  const [typed, setTyped] = useState<Values>({ remaining_items: "10", lanes: "1" });
  const args = useMemo(
    () => ({ ...typed, lane: lanes.find((lane) => lane === typed.lane) ?? lanes[0] ?? "" }),
    [typed, lanes],
  );
  const { value: answer, error } = useResult(
    useCallback(async () => (await engine).estimate(args, { overrides: { runs } }), [engine, args, runs]),
  );
  const fields: Field[] = [
    { name: "lane", label: "Lane", choices: lanes },
    { name: "remaining_items", label: "Runs to do" },
    { name: "lanes", label: "At once" },
    { name: "deadline", label: "Deadline", hint: "17:00 or 2h" },
    { name: "retry_failures", label: "Retry failures", choices: ["true", "false"] },
  ];
  return (
    <section aria-label="Forecast">
      <Fields fields={fields} values={args} onChange={setTyped} />
      {error && <p role="alert">{withLabels(error, fields)}</p>}
      <div aria-live="polite">
        {answer && <RangeAnswer answer={withRetryNote(answer, "“Retry failures” is false")} />}
      </div>
    </section>
  );
}
