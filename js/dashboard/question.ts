// The Estimate form's fields, and the request that they make.
import type { EstimateArgs } from "../src/types.js";
import { itemsOf } from "./items.js";
import { RETRY_LABEL } from "./retry-field.js";
import type { Fields } from "./route.js";

export const LABELS = {
  lane: "Lane",
  remaining_items: "Items",
  lanes: "At once",
  deadline: "Deadline",
  items: "Names",
  batch: "Batch under way",
  queue_ahead: "Queued ahead",
  running_minutes: "Running for",
  avg_run_minutes: "Known run length",
  guess_minutes: "Guessed length",
  success_rate: "Success rate",
  review_minutes: "Review after",
  daily_run_cap: "Runs a day",
  runs_left_today: "Left today",
  reset_hour: "Day starts at",
  kanban_assignee: "Kanban assignee",
  board: "Kanban board",
  cron_job: "Cron job",
  waiting_on: "Waits until",
  timezone: "Time zone",
  retry_failures: RETRY_LABEL,
  method: "Method",
} satisfies Partial<Record<keyof EstimateArgs, string>>;

export type Name = keyof typeof LABELS;

/** What a question can be about. The core would pool several, so the form holds one; in an address, the first. */
const SUBJECTS = ["cron_job", "kanban_assignee", "lane"];
/** Fields that say how much work there is, to which a count that was meant for other work would add. */
const COUNTED = ["cron_job", "kanban_assignee", "items", "batch"];
const SOURCES = [...SUBJECTS, "items", "batch", "avg_run_minutes", "guess_minutes", "running_minutes"];

export const isAsked = (fields: Fields) => SOURCES.some((name) => fields[name]);

/** Hermes knows the work of its jobs and assignees, so a list or a batch has no part in it. */
export const isHermesWork = (fields: Fields) => Boolean(fields.cron_job?.trim() || fields.kanban_assignee?.trim());

const onlySubject = (kept: string): Fields =>
  Object.fromEntries(SUBJECTS.filter((name) => name !== kept).map((name) => [name, ""]));

/** The fields that the form opens with, for an address that holds `given`. */
export function opening(given: Fields, busiestLane = ""): Fields {
  if (Object.keys(given).every((name) => name === "lane"))
    return { lane: busiestLane, remaining_items: "10", ...given };
  const subject = SUBJECTS.find((name) => given[name]);
  return subject ? { ...given, ...onlySubject(subject) } : given;
}

/** The other fields that are emptied when this one is begun. */
export function displacedBy(name: string): Fields {
  return {
    ...(SUBJECTS.includes(name) && onlySubject(name)),
    ...(COUNTED.includes(name) && { remaining_items: "" }),
  };
}

/** Values go as typed: the core reads numbers and lengths from text, and words what is wrong with them. */
export function toArgs({ running_minutes, items = "", batch, ...fields }: Fields): EstimateArgs {
  // A comma with a digit right after it may be a decimal mark, so it is left to the core.
  const running = running_minutes?.split(/,(?!\d)|(?<=[a-z]),/i).filter((length) => length.trim());
  const listed = isHermesWork(fields) ? {} : { items: itemsOf(items), batch };
  const timeline = Boolean(listed.items || listed.batch);
  return { ...fields, ...listed, running_minutes: running, timeline, curve: true } as EstimateArgs;
}
