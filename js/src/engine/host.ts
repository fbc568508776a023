import type { Board, Cron, CronQuery, History, KanbanQuery, Run, RunInput, RunsQuery, Zone } from "../types.js";

type Awaitable<Value> = Value | PromiseLike<Value>;

/** Where the core gets its data (docs/go.md). Each function may be async; one that throws fails the call. */
export interface Host {
  now?(): Awaitable<Date>;
  /** An IANA name such as Europe/Dublin. */
  timezone?(): Awaitable<string | Zone>;
  /** Finished runs, in any order. More than was asked for is fine. */
  runs?(query: RunsQuery): Awaitable<readonly RunInput[] | History>;
  /** Stores a run, unless its lane has one with the same `id`. */
  appendRun?(run: Run): Awaitable<unknown>;
  kanban?(query: KanbanQuery): Awaitable<Board>;
  cron?(query: CronQuery): Awaitable<Cron>;
}

/** The host's clock in Unix milliseconds. */
export async function nowOf(host: Host): Promise<number> {
  return host.now ? new Date(await host.now()).getTime() : Date.now();
}
