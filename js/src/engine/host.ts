import type { Board, Cron, CronQuery, History, KanbanQuery, Run, RunInput, RunsQuery, Zone } from "../types.js";
import type { ImportName } from "./instance.js";

export type Awaitable<Value> = Value | PromiseLike<Value>;

/** Where the core gets its data (docs/host-abi.md). Each function may be async; one that throws fails the call. */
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

let zone: Zone | undefined;

// Intl is slow to ask, so it is asked again only when the offset moves.
function platformZone(): Zone {
  const offset = -60 * new Date().getTimezoneOffset();
  if (zone?.offset_seconds !== offset) {
    zone = { name: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "", offset_seconds: offset };
  }
  return zone;
}

const methods = {
  now: "now",
  timezone: "timezone",
  runs: "runs",
  append_run: "appendRun",
  kanban: "kanban",
  cron: "cron",
} as const satisfies Record<ImportName, keyof Host>;

const defaults: Host = { now: () => new Date(), timezone: platformZone };

/** The function that serves an import, if there is one. */
export function sourceOf(host: Host, name: ImportName): ((query: never) => unknown) | undefined {
  const method = methods[name];
  return host[method]?.bind(host) ?? defaults[method];
}

/** Turns what a host function returned into the value that the ABI carries. */
export function toWire(name: ImportName, value: unknown): unknown {
  if (name === "append_run") return {};
  if (value === undefined || value === null) throw new Error(`the host's ${name} function returned nothing`);
  if (name === "now") return new Date(value as Date).getTime() / 1000;
  if (name === "timezone" && typeof value === "string") return { name: value };
  if (name !== "runs") return value;
  if (Array.isArray(value)) return { runs: value };
  if (!Array.isArray((value as History).runs)) throw new Error("the host's runs function must return a list of runs");
  return value;
}

/** The host's clock in Unix milliseconds. */
export async function nowOf(host: Host): Promise<number> {
  return host.now ? new Date(await host.now()).getTime() : Date.now();
}
