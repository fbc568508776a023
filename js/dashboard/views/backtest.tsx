import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { formatCount } from "../../src/pure/format.js";
import type { Accuracy, BacktestReply, BacktestScore } from "../../src/types.js";
import { count, percent } from "../format.js";
import { noteWords } from "../labels.js";
import { LaneField } from "../lane-field.js";
import { Empty, Failure, Field, Heading, Legend, Notes, Paged } from "../parts.js";
import { drawCalibration } from "../plots/calibration.js";
import { Chart } from "../plots/chart.js";
import { type Progress, replay } from "../replay.js";
import { RETRY_LABEL, RetryField } from "../retry-field.js";
import { type Fields, href, useForm } from "../route.js";
import { useServer } from "../server.js";
import { FILL_HISTORY } from "./lanes.js";

const LABELS = { lane: "Lane", items: "Items", lanes: "At once", retry_failures: RETRY_LABEL };
const NAMES = Object.keys(LABELS);

const factor = ({ typical_miss }: Accuracy) => `${typical_miss.toFixed(2)}×`;

const MEASURES: [name: string, ideal: string, read: (accuracy: Accuracy) => string][] = [
  ["Done by likely", "50%", (accuracy) => percent(accuracy.done_by_likely)],
  ["Done by worst", "90%", (accuracy) => percent(accuracy.done_by_worst)],
  ["Typical miss", "1×", factor],
];

/** Leaving the view, or asking something else, stops the replay on the server. */
function useReplay(asked: Fields) {
  const { token } = useServer();
  const [progress, setProgress] = useState<Progress>();
  const query = useQuery({
    queryKey: ["backtest", href("backtest", asked)],
    queryFn: ({ signal }) => {
      setProgress(undefined);
      return replay(asked, { token, signal, onProgress: setProgress });
    },
    placeholderData: keepPreviousData,
    // A replay is costly and moves slowly, so it is not repeated on a timer.
    refetchInterval: false,
    refetchOnWindowFocus: false,
    staleTime: 60_000,
  });
  return { query, progress };
}

export function Backtest() {
  const form = useForm("backtest", NAMES);
  const typed = Object.fromEntries(NAMES.map((name) => [name, form.bind(name).value]));
  const [asked, setAsked] = useState(typed);
  const { query, progress } = useReplay(asked);
  const edited = href("backtest", typed) !== href("backtest", asked);
  const retry = form.bind("retry_failures");
  return (
    <>
      <Heading title="Backtest" about="How right eta would have been on your own history.">
        <form
          className="backtest-controls"
          onSubmit={(event) => {
            event.preventDefault();
            if (edited) setAsked(typed);
            else void query.refetch({ cancelRefetch: false });
          }}
        >
          <LaneField placeholder="All lanes" {...form.bind("lane")} />
          <Field label={LABELS.items} inputMode="numeric" placeholder="1" {...form.bind("items")} />
          <Field label={LABELS.lanes} inputMode="numeric" placeholder="1" {...form.bind("lanes")} />
          <RetryField
            {...retry}
            onChange={(event) => {
              retry.onChange(event);
              setAsked({ ...typed, retry_failures: event.target.value });
            }}
          />
          <button type="submit" className={edited ? "primary" : undefined}>
            Replay
          </button>
        </form>
      </Heading>
      {query.isFetching && <Replaying progress={progress} />}
      {query.isError && <Failure query={query} labels={LABELS} />}
      {query.data && (
        <div className={edited || query.isError || query.isPlaceholderData ? "stack stale" : "stack"}>
          <Report report={query.data} asked={asked} />
        </div>
      )}
    </>
  );
}

function Replaying({ progress }: { progress?: Progress }) {
  return (
    <label className="replaying">
      <progress value={progress?.done} max={progress?.total} />
      {progress
        ? `Replaying question ${formatCount(progress.done + 1)} of ${formatCount(progress.total)}`
        : "Reading the history"}
    </label>
  );
}

function Report({ report, asked }: { report: BacktestReply; asked: Fields }) {
  const { all } = report;
  const lanes = Object.entries(report.lanes);
  const explained = all.refused > 0 || report.note_codes.includes("unknown_lane");
  return (
    <>
      {all.simulation ? (
        <Score score={all} eta={all.simulation} />
      ) : explained ? (
        <Empty title="No forecast to score" />
      ) : (
        <Empty title="Too little history to replay" commands={FILL_HISTORY}>
          A backtest forecasts each past run from the runs before it, so it needs a lane with several.
        </Empty>
      )}
      <Notes notes={noteWords(report, LABELS)} />
      {lanes.length > 1 && <ByLane lanes={lanes} asked={asked} />}
    </>
  );
}

function ByLane({ lanes, asked }: { lanes: [string, BacktestScore][]; asked: Fields }) {
  const mostAsked = [...lanes].sort(([, a], [, b]) => b.questions - a.questions);
  return (
    <section className="card stack by-lane" aria-label="By lane">
      <h2>By lane</h2>
      <Paged items={mostAsked} size={25}>
        {(shown) => (
          <table>
            <thead>
              <tr>
                <th scope="col">Lane</th>
                <th scope="col">Asked</th>
                {MEASURES.map(([name]) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ))}
                <th scope="col">Formula’s miss</th>
              </tr>
            </thead>
            <tbody>
              {shown.map(([lane, { questions, simulation, formula }]) => (
                <tr key={lane}>
                  <th scope="row">
                    <a href={href("backtest", { ...asked, lane })}>{lane}</a>
                  </th>
                  <td>{formatCount(questions)}</td>
                  {MEASURES.map(([name, , read]) => (
                    <td key={name}>{simulation ? read(simulation) : "–"}</td>
                  ))}
                  <td className="muted">{formula ? factor(formula) : "–"}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Paged>
    </section>
  );
}

function Score({ score, eta }: { score: BacktestScore; eta: Accuracy }) {
  const points = score.calibration.map(({ promised, held }) => `${percent(promised)} held ${percent(held)}`);
  return (
    <div className="halves">
      <section className="card stack">
        <h2>Promised odds against what happened</h2>
        <Chart
          data={score}
          draw={drawCalibration}
          label={`Promised chances, and how often they held: ${points.join(", ")}.`}
        />
        <Legend keys={{ run: "eta", formula: "formula", dashed: "true odds" }} />
      </section>
      <section className="card stack">
        <p className="lead">
          In {count(score.questions, "replayed forecast")}, the work was done by eta’s likely time{" "}
          <strong>{percent(eta.done_by_likely)}</strong> of the time and by its worst time{" "}
          <strong>{percent(eta.done_by_worst)}</strong>, where honest odds give 50% and 90%.
        </p>
        <table className="scores">
          <thead>
            <tr>
              <td />
              <th scope="col">eta</th>
              <th scope="col">Formula</th>
              <th scope="col">Ideal</th>
            </tr>
          </thead>
          <tbody>
            {MEASURES.map(([name, ideal, read]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                <td>
                  <strong>{read(eta)}</strong>
                </td>
                <td>{score.formula ? read(score.formula) : "–"}</td>
                <td className="muted">{ideal}</td>
              </tr>
            ))}
          </tbody>
        </table>
        <p className="muted">
          Each forecast saw only the runs before it. Points under the dashed line were too hopeful, and points over it
          too cautious. The formula is plain arithmetic on a typical and a slow run. The typical miss is the factor
          between the likely time and the real one.
        </p>
      </section>
    </div>
  );
}
