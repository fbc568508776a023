import type { History, RunsQuery, Zone } from "../types.js";
import type { Host } from "./host.js";
import type { ImportName } from "./instance.js";
import { withoutUnusedRuns } from "./newest.js";

let zone: Zone | undefined;

// Intl is slow to ask, so it is asked again only when the offset moves.
export function platformZone(): Zone {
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
export function toWire(name: ImportName, query: unknown, value: unknown): unknown {
  if (name === "append_run") return {};
  if (value === undefined || value === null) throw new Error(`the host's ${name} function returned nothing`);
  if (name === "now") return new Date(value as Date).getTime() / 1000;
  if (name === "timezone" && typeof value === "string") return { name: value };
  if (name !== "runs") return value;
  const history = (Array.isArray(value) ? { runs: value } : value) as History;
  if (!Array.isArray(history.runs)) throw new Error("the host's runs function must return a list of runs");
  return withoutUnusedRuns(query as RunsQuery, history);
}
