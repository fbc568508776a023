import type { History, RunsQuery } from "../types.js";

/**
 * Applies a query's `newest` for a host that has ignored it, because the module is slow to read runs. It does so only
 * where no rule of the core is needed to tell which runs are unused.
 */
export function withoutUnusedRuns(query: RunsQuery, history: History): History {
  const { newest = 0, since } = query;
  const ignored = newest > 0 && history.runs.length > newest && !history.more;
  if (!ignored || query.count || !isOneLaneWithoutRepeats(query, history.runs)) return history;
  const starts = Float64Array.from(history.runs, (run) => Number(run.started_at)).sort();
  const from = Math.min(starts[starts.length - newest] ?? 0, Number(since ?? Infinity));
  const runs = history.runs.filter((run) => Number(run.started_at) >= from);
  return { ...history, runs, more: runs.length < history.runs.length };
}

/** Whether a query is for all of one lane, and the runs are its own, each once and with its times as numbers. */
function isOneLaneWithoutRepeats(query: RunsQuery, runs: History["runs"]): boolean {
  if (!query.lane || query.items || query.batch) return false;
  for (const run of runs) {
    if (run?.lane !== query.lane) return false;
    if (!Number.isFinite(run.started_at) || !Number.isFinite(run.duration_seconds)) return false;
  }
  const ids = runs.map((run) => run.id).filter(Boolean);
  return new Set(ids).size === ids.length;
}
