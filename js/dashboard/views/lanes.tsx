import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { LaneStats } from "../../src/types.js";
import { DATE_AND_TIME, zoneFormat } from "../axis.js";
import { count, duration, matches, percent } from "../format.js";
import { Empty, Field, Figure, Heading, Legend, Notes, Paged, Reply } from "../parts.js";
import { Chart } from "../plots/chart.js";
import { drawRuns, type LaneRuns, RUNS_DRAWN } from "../plots/runs.js";
import { href, useForm } from "../route.js";
import { useEngine, useLanes } from "../server.js";

export const FILL_HISTORY = ["eta run -- make test", "eta record writer 12m", "eta import runs.csv"];

export function Lanes() {
  const engine = useEngine();
  const query = useLanes();
  const form = useForm("lanes", ["filter"]);
  const filter = form.settled.filter ?? "";
  // A history names no zone, so it is taken from an answer about no work.
  const zone = useQuery({
    queryKey: ["zone"],
    queryFn: () => engine.estimate({ remaining_items: 0 }),
    refetchInterval: false,
  }).data;
  const when = useMemo(() => zone && zoneFormat(zone, DATE_AND_TIME), [zone]);
  return (
    <>
      <Heading
        title="Lanes"
        about="How each kind of work has really gone, the busiest first. Figures cover the last 24 hours, if a lane ran in them."
      >
        <Field label="Filter" type="search" placeholder="Part of a name" {...form.bind("filter")} />
      </Heading>
      <Reply query={query}>
        {({ lanes, notes }) => {
          const wanted = lanes.filter(([name]) => matches(filter, name));
          return (
            <>
              {lanes.length === 0 ? (
                <Empty title="No runs yet" commands={FILL_HISTORY}>
                  A lane appears with its first run. Time a command, record a run or import past ones.
                </Empty>
              ) : wanted.length === 0 ? (
                <Empty title={`No lane matches “${filter}”`} />
              ) : (
                <>
                  <Legend keys={{ run: "run length, newest on the right", failure: "failed", dashed: "typical" }} />
                  <Paged key={filter} items={wanted} size={12}>
                    {(shown) => (
                      <div className="lanes">
                        {shown.map(([name, stats]) => (
                          <Lane key={name} name={name} stats={stats} when={when} />
                        ))}
                      </div>
                    )}
                  </Paged>
                </>
              )}
              <Notes notes={notes} />
            </>
          );
        }}
      </Reply>
    </>
  );
}

function Lane({ name, stats, when }: { name: string; stats: LaneStats; when: LaneRuns["when"] }) {
  const engine = useEngine();
  const recent = useQuery({
    queryKey: ["runs", name, stats],
    queryFn: async () => (await engine.history({ lane: name, recent: RUNS_DRAWN })).lanes[name]?.recent ?? [],
    placeholderData: keepPreviousData,
    refetchInterval: false,
  });
  const runs = recent.data;
  const typical = stats.median_run_seconds;
  const plotted = useMemo(() => runs && { runs, typical, when }, [runs, typical, when]);
  const length = (seconds: number | null) => (seconds === null ? "–" : duration(seconds));
  return (
    <article className="card lane" aria-label={name}>
      <header>
        <h2>
          <a href={href("estimate", { lane: name })}>{name}</a>
        </h2>
        {stats.fail_streak > 1 && <span className="tag warn">{stats.fail_streak} failed in a row</span>}
      </header>
      <dl className="figures">
        <Figure name="Typical">{length(typical)}</Figure>
        <Figure name="Slow">{length(stats.slow_run_seconds)}</Figure>
        <Figure name={stats.runs_24h > 0 ? "Success, 24h" : "Success"}>
          {stats.success_rate === null ? "–" : percent(stats.success_rate)}
        </Figure>
      </dl>
      <div className="lane-plot">
        {plotted?.runs.length ? (
          <Chart data={plotted} draw={drawRuns} label={describe(plotted)} />
        ) : (
          <span className="muted">{recent.error?.message}</span>
        )}
      </div>
      <footer>
        <span className="muted">
          {count(stats.runs_total, "run")}, {stats.runs_24h.toLocaleString("en")} in 24h
        </span>
        <a href={href("estimate", { lane: name })}>Estimate</a>
        <a href={href("backtest", { lane: name })}>Backtest</a>
      </footer>
    </article>
  );
}

function describe({ runs }: LaneRuns): string {
  const lengths = runs.map((run) => run.duration_seconds);
  const span = `${duration(Math.min(...lengths))} to ${duration(Math.max(...lengths))}`;
  return `The last ${count(runs.length, "run")} took ${span}, and ${runs.filter((run) => !run.success).length} failed.`;
}
