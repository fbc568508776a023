import { useCallback, useState } from "react";
import { withLabels } from "../dashboard/labels.js";
import type { Engine, RunFile } from "../src/engine/index.js";
import { decode } from "./decode.js";
import { type Field, Fields, type Values } from "./fields.js";
import { Forecast } from "./forecast.js";
import { useResult } from "./use-result.js";

const OPTIONS: Field[] = [
  { name: "date_order", label: "Date order", choices: ["", "dmy", "mdy", "ymd"] },
  { name: "duration_unit", label: "Duration unit", choices: ["", "ms", "s", "m", "h", "d"] },
  { name: "decimal_mark", label: "Decimal mark", choices: ["", "point", "comma"] },
  ...["Lane", "Start", "End", "Duration", "Outcome"].map((column) => ({
    name: `${column.toLowerCase()}_column`,
    label: `${column} column`,
    hint: "automatic",
  })),
];

/** What was read from a file, and the forecast from it. */
export function FileView({ engine, file }: { engine: Promise<Engine>; file: File }) {
  const [options, setOptions] = useState<Values>({});
  const { value: read, error } = useResult(
    useCallback(async () => {
      const content = await decode(file);
      return (await engine).parseRuns({ ...options, content, default_lane: file.name });
    }, [engine, file, options]),
  );
  return (
    <>
      {read?.runs.length ? <Forecast engine={engine} runs={read.runs} /> : null}
      <section aria-label="What was read">
        <h2>{file.name}</h2>
        {error && <p role="alert">Cannot read this file. {withLabels(error, OPTIONS)}</p>}
        {read ? <Summary read={read} /> : !error && <p className="muted">Reading…</p>}
        <details open={Boolean(error?.includes("--")) || Object.keys(options).length > 0}>
          <summary>How to read it</summary>
          <Fields fields={OPTIONS} values={options} onChange={setOptions} />
        </details>
      </section>
    </>
  );
}

function Summary({ read: { runs, rows, format, running, skipped, notes } }: { read: RunFile }) {
  const lines = [
    ...skipped.map(({ count, reason, first }) => `Skipped ${count}: ${reason} (first at ${first})`),
    ...(running.length > 0 ? [`Left out ${running.length}: not finished yet`] : []),
    ...notes.map((note) => withLabels(note.charAt(0).toUpperCase() + note.slice(1), OPTIONS)),
  ];
  return (
    <>
      {runs.length === 0 ? (
        <p role="alert">This file has no finished run to forecast from.</p>
      ) : (
        <p>
          Read {runs.length} of {rows} records as {format}.
        </p>
      )}
      <ul className="muted">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </>
  );
}
