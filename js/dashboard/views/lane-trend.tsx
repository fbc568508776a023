import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { formatCount } from "../../src/pure/format.js";
import type { HistoryArgs, LaneStats, LaneTrend, TrendFinding } from "../../src/types.js";
import { Choice, Empty, Heading, Notes, Reply } from "../parts.js";
import { href, useForm } from "../route.js";
import { useEngine } from "../server.js";
import { LaneFigures, length, Rate, toneOf } from "./lane-parts.js";

const PERIODS = { "": "Best fit", week: "Week", month: "Month" };
const LABELS = { period: "Period" };

export function LaneTrendView() {
  const engine = useEngine();
  const form = useForm("lanes", ["lane", "period"]);
  const { lane = "" } = form.settled;
  const query = useQuery({
    queryKey: ["lanes", form.settled],
    queryFn: () => engine.history(form.settled as HistoryArgs),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Heading title={lane} about="Whether this lane has become slower or less reliable.">
        <Choice label={LABELS.period} choices={PERIODS} {...form.bind("period")} />
      </Heading>
      <Reply query={query} labels={LABELS}>
        {({ lanes, notes }) => {
          const [stats] = Object.values(lanes);
          return (
            <>
              {stats?.trend ? <Trend lane={lane} stats={stats} trend={stats.trend} /> : <Empty title="No runs" />}
              <Notes notes={notes} />
            </>
          );
        }}
      </Reply>
    </>
  );
}

function Trend({ lane, stats, trend }: { lane: string; stats: LaneStats; trend: LaneTrend }) {
  return (
    <div className="halves trend">
      <section className="card stack" aria-label="Changes">
        {trend.reliability.verdict !== "too_few_days" && <Finding finding={trend.length} />}
        <Finding finding={trend.reliability} />
        <footer className="stack">
          <h2>What an estimate goes by</h2>
          <LaneFigures stats={stats} />
          <p>
            <a href={href("estimate", { lane })}>Estimate</a>
            <a href={href("backtest", { lane })}>Backtest</a>
          </p>
        </footer>
      </section>
      <Periods trend={trend} />
    </div>
  );
}

function Finding({ finding: { verdict, text, change } }: { finding: TrendFinding }) {
  return (
    <div className="finding">
      <p className={change ? `lead ${toneOf(verdict)}` : "muted"}>{text}</p>
      {change?.cause && <p>{change.cause}</p>}
      {change && change.items.length > 0 && (
        <ul>
          {change.items.map(({ item, text }) => (
            <li key={item}>
              <strong>{item}</strong>: {text}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Periods({ trend: { period, measure, periods } }: { trend: LaneTrend }) {
  const longest = Math.max(...periods.map(({ run_seconds }) => run_seconds ?? 0)) || 1;
  return (
    <section className="card stack" aria-label={`By ${period}`}>
      <table>
        <thead>
          <tr>
            <th scope="col">{period === "week" ? "Week of" : "Month"}</th>
            <th scope="col">Runs</th>
            <th scope="col">Success</th>
            <th scope="col">{measure === "average" ? "Average" : "Typical"}</th>
            <td className="length-bar" />
          </tr>
        </thead>
        <tbody>
          {periods.map(({ start, label, runs, success_rate, run_seconds }) => (
            <tr key={start}>
              <th scope="row">{label}</th>
              <td>{formatCount(runs)}</td>
              <td>
                <Rate rate={success_rate} />
              </td>
              <td>{length(run_seconds)}</td>
              <td className="length-bar">
                <div style={{ width: `${(100 * (run_seconds ?? 0)) / longest}%` }} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <small>These lengths are of the runs that succeeded.</small>
    </section>
  );
}
