import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Accuracy, BacktestArgs, BacktestScore } from "../../src/types.js";
import { count, percent } from "../format.js";
import { LaneField } from "../lane-field.js";
import { Empty, Field, Heading, Legend, Notes, Reply } from "../parts.js";
import { drawCalibration } from "../plots/calibration.js";
import { Chart } from "../plots/chart.js";
import { useForm } from "../route.js";
import { useEngine } from "../server.js";
import { FILL_HISTORY } from "./lanes.js";

const MEASURES: [name: string, ideal: string, read: (accuracy: Accuracy) => string][] = [
  ["Done by likely", "50%", (accuracy) => percent(accuracy.done_by_likely)],
  ["Done by worst", "90%", (accuracy) => percent(accuracy.done_by_worst)],
  ["Typical miss", "1×", (accuracy) => `${accuracy.typical_miss.toFixed(2)}×`],
];

export function Backtest() {
  const engine = useEngine();
  const form = useForm("backtest", ["lane", "items", "lanes"]);
  const query = useQuery({
    queryKey: ["backtest", form.settled],
    queryFn: () => engine.backtest(form.settled as BacktestArgs),
    placeholderData: keepPreviousData,
    // A replay is costly and moves slowly, so it is not repeated on a timer.
    refetchInterval: false,
    refetchOnWindowFocus: false,
  });
  return (
    <>
      <Heading title="Backtest" about="How right eta would have been on your own history.">
        <div className="controls">
          <LaneField placeholder="All lanes" {...form.bind("lane")} />
          <Field label="Items" inputMode="numeric" placeholder="1" {...form.bind("items")} />
          <Field label="At once" inputMode="numeric" placeholder="1" {...form.bind("lanes")} />
        </div>
      </Heading>
      <Reply query={query}>
        {({ all, notes }) => (
          <>
            {all.simulation ? (
              <Score score={all} eta={all.simulation} />
            ) : (
              <Empty title="Too little history to replay" commands={FILL_HISTORY}>
                A backtest forecasts each past run from the runs before it, so it needs a lane with several.
              </Empty>
            )}
            <Notes notes={notes} />
          </>
        )}
      </Reply>
    </>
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
