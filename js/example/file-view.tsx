import { useCallback, useState } from "react";
import { errorWords } from "../dashboard/labels.js";
import type { RunFile } from "../src/engine/index.js";
import { countOf, formatCount } from "../src/pure/format.js";
import { decode } from "./decode.js";
import { engineWith } from "./engine.js";
import { type Field, Fields, labelsOf, type Values } from "./fields.js";
import { Forecast, type QuestionProps } from "./forecast.js";
import { useResult } from "./use-result.js";

const orAutomatic = (choices: Values) => Object.entries({ "": "automatic", ...choices });

const OPTIONS: Field[] = [
  {
    name: "date_order",
    label: "Date order",
    choices: orAutomatic({ dmy: "day first (dmy)", mdy: "month first (mdy)", ymd: "year first (ymd)" }),
  },
  {
    name: "duration_unit",
    label: "Duration unit",
    choices: orAutomatic({ ms: "milliseconds", s: "seconds", m: "minutes", h: "hours", d: "days" }),
  },
  { name: "decimal_mark", label: "Decimal mark", choices: orAutomatic({ point: "point", comma: "comma" }) },
  ...["Lane", "Start", "End", "Duration", "Outcome", "Item", "Batch", "Tag", "Guess"].map((column) => ({
    name: `${column.toLowerCase()}_column`,
    label: `${column} column`,
    hint: "automatic",
  })),
  { name: "lane", id: "one-lane", label: "One lane for all", hint: "its name" },
];
const LABELS = labelsOf(OPTIONS);

const reader = engineWith([]);

/** What was read from a file, and the forecast from it. */
export function FileView({ file, ...question }: { file: File } & QuestionProps) {
  const [options, setOptions] = useState<Values>({});
  const parse = useCallback(async () => {
    const content = await decode(file);
    return (await reader).parseRuns({ ...options, content, default_lane: file.name.replace(/(?<=.)\.[^.]*$/, "") });
  }, [file, options]);
  const { value: read, error, stale } = useResult(parse);
  const problem = error && errorWords(error, LABELS);
  const namesAnOption = problem !== error?.message;
  // The forecast comes last, so that the options stay in place while it comes and goes.
  return (
    <>
      <section aria-label="What was read">
        <h2>{file.name}</h2>
        <details open={namesAnOption || Object.keys(options).length > 0}>
          <summary>How to read it</summary>
          <Fields
            fields={OPTIONS}
            values={options}
            onChange={(name, value) => setOptions({ ...options, [name]: value })}
          />
        </details>
        <div className="outcome" aria-busy={stale}>
          {problem && <p role="alert">Cannot read this file: {problem}</p>}
          {read ? <Summary read={read} /> : !error && <p className="muted">Reading…</p>}
        </div>
      </section>
      {read && read.runs.length + read.running.length > 0 && (
        <div aria-busy={stale}>
          <Forecast file={read} {...question} />
        </div>
      )}
    </>
  );
}

function Summary({ read: { runs, rows, format, running, skipped, notes, note_parts } }: { read: RunFile }) {
  const worded = note_parts?.map((parts) => errorWords({ parts }, LABELS)) ?? notes;
  const lines = [
    ...(running.length > 0 ? [`In progress or waiting: ${formatCount(running.length)}`] : []),
    ...skipped.map(({ count, reason, first }) => `Skipped ${formatCount(count)}: ${reason} (first at ${first})`),
    ...worded.map((note) => note.charAt(0).toUpperCase() + note.slice(1)),
  ];
  return (
    <>
      {runs.length === 0 ? (
        <p role="alert">This file has no finished run to forecast from.</p>
      ) : (
        <p>
          Read {countOf(runs.length, "finished run")} from {countOf(rows, "record")} of {format}.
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
