import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { formatCount } from "../../src/pure/format.js";
import type { LaneStats } from "../../src/types.js";
import { DATE_AND_TIME, zoneFormat } from "../axis.js";
import { count, duration, matches } from "../format.js";
import { Choice, Empty, Field, Heading, Legend, Notes, Paged, Reply } from "../parts.js";
import { Chart } from "../plots/chart.js";
import { drawRuns, type LaneRuns, RUNS_DRAWN } from "../plots/runs.js";
import { currentRoute, href, useForm } from "../route.js";
import { useEngine, useLanes } from "../server.js";
import { ChangeTags, LaneFigures } from "./lane-parts.js";
import { LaneTrendView } from "./lane-trend.js";

export const FILL_HISTORY = ["eta run -- make test", "eta record writer 12m", "eta import runs.csv"];

const ORDERS = { "": "Busiest", slow: "Slowest", failing: "Most failing", name: "Name" };

type Named = [name: string, stats: LaneStats];

const typicalOf = ([, stats]: Named) => stats.forecast?.typical_run_seconds ?? 0;
const rateOf = ([, stats]: Named) => stats.forecast?.success_rate ?? 1;

/** The lanes come busiest first, which also settles ties. */
function inOrder(lanes: Named[], order = ""): Named[] {
  if (order === "slow") return [...lanes].sort((a, b) => typicalOf(b) - typicalOf(a));
  if (order === "failing") return [...lanes].sort((a, b) => rateOf(a) - rateOf(b));
  if (order === "name") return [...lanes].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return lanes;
}

export function Lanes() {
  return currentRoute().fields.lane?.trim() ? <LaneTrendView /> : <LaneList />;
}

function LaneList() {
  const engine = useEngine();
  const query = useLanes();
  const form = useForm("lanes", ["filter", "sort"]);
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
      <Heading title="Lanes" about="How each kind of work has really gone, in the figures that its estimates go by.">
        <div className="lane-controls">
          <Field label="Filter" type="search" placeholder="Part of a name" {...form.bind("filter")} />
          <Choice label="Sort by" choices={ORDERS} {...form.bind("sort")} />
        </div>
      </Heading>
      <Reply query={query}>
        {({ lanes, notes }) => {
          const wanted = inOrder(lanes, form.settled.sort).filter(([name]) => matches(filter, name));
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
  const detail = useQuery({
    queryKey: ["runs", name, stats],
    queryFn: async () => (await engine.history({ lane: name, recent: RUNS_DRAWN })).lanes[name] ?? stats,
    placeholderData: keepPreviousData,
    refetchInterval: false,
  });
  const runs = detail.data?.recent;
  const typical = stats.forecast?.typical_run_seconds ?? null;
  const plotted = useMemo(() => runs && { runs, typical, when }, [runs, typical, when]);
  return (
    <article className="card lane" aria-label={name}>
      <header>
        <h2>
          <a href={href("estimate", { lane: name })}>{name}</a>
        </h2>
        <div className="changes">
          <span className="muted">
            {count(stats.runs_total, "run")}, {formatCount(stats.runs_24h)} in 24 h
          </span>
          <ChangeTags trend={detail.data?.trend} streak={stats.fail_streak} />
        </div>
      </header>
      <LaneFigures stats={stats} />
      <div className="lane-plot">
        {plotted?.runs.length ? (
          <Chart data={plotted} draw={drawRuns} label={describe(plotted)} />
        ) : (
          <span className="muted">{detail.error?.message}</span>
        )}
      </div>
      <footer>
        <a href={href("lanes", { lane: name })}>Trend</a>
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
