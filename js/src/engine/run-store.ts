import type { Run, RunInput, RunsQuery } from "../types.js";
import { EtaError } from "./error.js";
import { openKeyValueStore } from "./key-value.js";
import { laneName, storedRun } from "./stored-run.js";

export interface RunStoreOptions {
  /** Stores with one name share their runs within an origin. The default is "eta". */
  name?: string;
  /** How many of each lane's newest runs to keep. The default is 2,000. */
  maxRunsPerLane?: number;
}

/** Run history, ready to be an engine's `host`. */
export interface RunStore {
  runs(query?: RunsQuery): Promise<Run[]>;
  appendRun(run: RunInput): Promise<void>;
  /** Adds past runs. One whose `id` its lane already has is left out. */
  add(runs: readonly RunInput[]): Promise<void>;
  /** Forgets the lanes that the query selects, or all of them. */
  clear(query?: RunsQuery): Promise<void>;
}

/** The core shortens a longer item's name, so a query may ask for it by another. */
const longestExactItem = 1000;

/**
 * Spares the core from decoding runs that it will not use. A plain list can say that it left some out only by
 * holding exactly as many as were asked for, so any other case gets them all.
 */
function newestOf(runs: Run[], { lane, pooled, newest, since, count, batch, contains }: RunsQuery): Run[] {
  const oneList = lane || pooled;
  if (!oneList || !newest || runs.length <= newest || count || batch || contains) return runs;
  const sorted = [...runs].sort((a, b) => a.started_at - b.started_at);
  const latestLeftOut = sorted[sorted.length - newest - 1]?.started_at ?? 0;
  return since && latestLeftOut >= Number(since) ? runs : sorted.slice(-newest);
}

/** Keeps runs in IndexedDB, where tabs and workers can share them. Without it, as in Node, they stay in memory. */
export function createRunStore({ name = "eta", maxRunsPerLane = 2000 }: RunStoreOptions = {}): RunStore {
  if (!(maxRunsPerLane >= 1)) throw new EtaError("invalid_argument", "maxRunsPerLane must be 1 or more.");
  const runsByLane = openKeyValueStore<Run[]>(`${name}:runs`);

  // An earlier version kept a long name whole, so several keys may be one lane.
  async function keysOf({ lane, prefix = "" }: RunsQuery): Promise<string[]> {
    const asked = String(lane ?? "");
    const selected = (name: string) => (asked ? name === laneName(asked) : name.startsWith(prefix));
    return (await runsByLane.keys()).filter((key) => selected(laneName(key)));
  }

  function merge(old: Run[], added: Run[]): Run[] {
    const ids = new Set<string>();
    return [...old, ...added]
      .filter(({ id }) => !id || (!ids.has(id) && ids.add(id)))
      .sort((a, b) => a.started_at - b.started_at)
      .slice(-maxRunsPerLane);
  }

  async function add(runs: readonly RunInput[]): Promise<void> {
    const byLane = new Map<string, Run[]>();
    for (const run of runs.map(storedRun)) {
      if (!byLane.get(run.lane)?.push(run)) byLane.set(run.lane, [run]);
    }
    await Promise.all([...byLane].map(([lane, added]) => runsByLane.update(lane, (old = []) => merge(old, added))));
  }

  async function runs(query: RunsQuery = {}): Promise<Run[]> {
    const listed = query.lanes && new Set(query.lanes.map(laneName));
    const keys = (await keysOf(query)).filter((key) => !listed || listed.has(laneName(key)));
    const stored = await Promise.all(keys.map(runsByLane.get));
    const byLane = new Map<string, Run[]>();
    for (const [i, key] of keys.entries()) {
      const lane = laneName(key);
      const own = lane === key ? (stored[i] ?? []) : (stored[i] ?? []).map((run) => ({ ...run, lane }));
      const others = byLane.get(lane);
      byLane.set(lane, others ? merge(others, own) : own);
    }
    const found = [...byLane.values()].flat();
    if (!query.items) return newestOf(found, query);
    const wanted = new Set(query.items.map(String));
    return found.filter(({ item = "" }) => wanted.has(item) || item.length > longestExactItem);
  }

  async function clear(query: RunsQuery = {}): Promise<void> {
    if (query.items || query.lanes || query.batch || query.newest || query.since || query.until || query.after) {
      throw new EtaError("invalid_argument", "clear forgets whole lanes; give a lane or a prefix.");
    }
    await Promise.all((await keysOf(query)).map(runsByLane.delete));
  }

  return { add, appendRun: (run) => add([run]), runs, clear };
}
