// Numbers as the core writes them, for text that a page words itself. testdata/formats.json holds the two together.
const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const YEAR = 365.25 * DAY;
const MONTH = YEAR / 12;

/** Writes a whole number with its thousands set apart. */
export function formatCount(n: number): string {
  return n.toLocaleString("en-US");
}

/** Writes "1 run" or "2,000 runs". */
export function countOf(n: number, noun: string): string {
  return `${formatCount(n)} ${noun}${n === 1 ? "" : "s"}`;
}

const remainder = (n: number, unit: string) => (n === 0 ? "" : ` ${n} ${unit}`);

/** Writes a length in seconds. It has a second unit only while the first alone would be too coarse. */
export function formatDuration(seconds: number): string {
  const inUnits = (unit: number) => Math.round(seconds / unit);
  if (!(seconds > 0)) return "0 s";
  if (seconds < 0.05) return "under 0.1 s";
  if (seconds < 0.95) return `0.${Math.round(seconds * 10)} s`;
  if (seconds < MINUTE - 0.5) return `${inUnits(1)} s`;
  if (seconds < 3 * MINUTE) return `${Math.floor(inUnits(1) / 60)} min${remainder(inUnits(1) % 60, "s")}`;
  if (seconds < HOUR - MINUTE / 2) return `${inUnits(MINUTE)} min`;
  if (seconds < 10 * HOUR) return `${Math.floor(inUnits(MINUTE) / 60)} h${remainder(inUnits(MINUTE) % 60, "min")}`;
  if (seconds < DAY - HOUR / 2) return `${inUnits(HOUR)} h`;
  if (seconds < 3 * DAY) return countOf(Math.floor(inUnits(HOUR) / 24), "day") + remainder(inUnits(HOUR) % 24, "h");
  return countOf(inUnits(DAY), "day");
}

/** Writes an age in seconds. */
export function formatAgo(seconds: number): string {
  if (!(seconds >= 1)) return "just now";
  if (seconds < 2 * MONTH) return `${formatDuration(seconds)} ago`;
  if (seconds < 2 * YEAR - MONTH / 2) return `${countOf(Math.round(seconds / MONTH), "month")} ago`;
  return `${countOf(Math.round(seconds / YEAR), "year")} ago`;
}

/** Writes a share. It rounds to 0% or 100% only what is exactly that. */
export function formatPercent(share: number): string {
  // Rounds up a half that binary fractions put just below it, such as 0.285.
  const slack = 1e-9;
  if (share > 0 && share < 0.01) return "under 1%";
  if (share > 0.99 && share < 1) return "over 99%";
  return `${formatCount(Math.round(share * 100 + slack))}%`;
}

const NEAR_DAYS: Record<number, string> = { [-1]: "yesterday", 0: "today", 1: "tomorrow" };

/** Writes a time of day with its day. Both times are Unix milliseconds, and the default zone is the viewer's. */
export function formatMoment(at: number, now: number, timeZone?: string): string {
  const write = (time: number, options: Intl.DateTimeFormatOptions) =>
    new Date(time).toLocaleString("en-US", { ...options, timeZone }).replace(/\s/g, " ");
  const midnight = (time: number) => new Date(`${write(time, { dateStyle: "medium" })} UTC`);
  const [day, today] = [midnight(at), midnight(now)];
  const days = (day.getTime() - today.getTime()) / (DAY * 1000);
  const clock = write(at, { timeStyle: "short" });
  if (days in NEAR_DAYS) return `${clock} ${NEAR_DAYS[days]}`;
  const date = write(at, { month: "short", day: "numeric" });
  if (Math.abs(days) < 7) return `${clock} on ${write(at, { weekday: "short" })} ${date}`;
  const year = day.getUTCFullYear();
  return year === today.getUTCFullYear() ? `${clock} on ${date}` : `${clock} on ${date}, ${year}`;
}
