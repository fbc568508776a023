import type { Run, RunInput, RunsQuery } from "../types.js";
import { EtaError } from "./error.js";
import { openShelf } from "./shelf.js";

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

/** Unix seconds end here, in the year 9999; a larger number is surely milliseconds. */
const lastSecond = 253_402_300_799;
const zoned = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/i;

// A bad run is refused on the way in, since once stored it would spoil every answer about its lane.
function checked(run: RunInput & { ok?: boolean }, index: number): Run {
  const refuse = (need: string) => new EtaError("invalid_argument", `Run ${index + 1} needs ${need}. None was added.`);
  const { lane, started_at: start, duration_seconds: length, guess_seconds: guess, id, source } = run;
  const success = run.success ?? run.ok ?? true;
  const started = typeof start === "string" && zoned.test(start) ? Date.parse(start) / 1000 : start;
  if (typeof lane !== "string" || !lane.trim()) throw refuse("a lane");
  if (typeof started !== "number" || !(started >= 0 && started <= lastSecond)) {
    throw refuse("started_at in Unix seconds, or as text such as 2027-01-05T09:00:00Z");
  }
  if (!Number.isFinite(length) || length < 0) throw refuse("duration_seconds as a number, 0 or more");
  if (typeof success !== "boolean") throw refuse("success as true or false");
  if (guess != null && !Number.isFinite(guess)) throw refuse("guess_seconds as a number");
  return {
    lane: lane.trim(),
    started_at: started,
    duration_seconds: length,
    success,
    ...(guess && { guess_seconds: guess }),
    ...(id && { id: String(id) }),
    ...(source && { source: String(source) }),
  };
}

/** Keeps runs in IndexedDB, where tabs and workers can share them. Without it, as in Node, they stay in memory. */
export function createRunStore({ name = "eta", maxRunsPerLane = 2000 }: RunStoreOptions = {}): RunStore {
  if (!(maxRunsPerLane >= 1)) throw new EtaError("invalid_argument", "maxRunsPerLane must be 1 or more.");
  const shelf = openShelf<Run[]>(`${name}:runs`);

  async function lanes({ lane, prefix = "" }: RunsQuery = {}): Promise<string[]> {
    return lane ? [lane] : (await shelf.keys()).filter((key) => key.startsWith(prefix));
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
    for (const run of runs.map(checked)) {
      if (!byLane.get(run.lane)?.push(run)) byLane.set(run.lane, [run]);
    }
    await Promise.all([...byLane].map(([lane, added]) => shelf.update(lane, (old = []) => merge(old, added))));
  }

  return {
    add,
    appendRun: (run) => add([run]),
    runs: async (query) => (await Promise.all((await lanes(query)).map(shelf.get))).flatMap((runs) => runs ?? []),
    clear: async (query) => void (await Promise.all((await lanes(query)).map(shelf.delete))),
  };
}
