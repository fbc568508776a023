import type { Answer } from "../src/types.js";
import { duration } from "./format.js";

/** Names moments that are given as seconds after an answer was made. */
export interface TimeAxis {
  label(seconds: number): string;
  /** At most `most` round moments in the span, and how to write them. */
  ticks(from: number, to: number, most: number): { ticks: number[]; tickFormat(seconds: number): string };
}

interface Zoned {
  as_of: string;
  timezone: string;
}

type Range = Partial<Pick<Answer, "likely_seconds" | "likely_at" | "worst_seconds" | "worst_at">>;

const HOUR = 3600;
const DAY = 24 * HOUR;
const STEPS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, ...[1, 2, 3, 6, 12, 24, 48, 168].map((n) => n * HOUR)];

function roundMoments(from: number, to: number, most: number, shift: number) {
  const least = (to - from) / most;
  const step = STEPS.find((size) => size >= least) ?? Math.ceil(least / DAY) * DAY;
  const ticks: number[] = [];
  for (let at = Math.ceil((from + shift) / step) * step - shift; at <= to; at += step) ticks.push(at);
  return { step, ticks };
}

/** For a forecast whose clock has not started, as it waits on a person. */
export const durationAxis: TimeAxis = {
  label: (seconds) => `+${duration(seconds)}`,
  ticks: (from, to, most) => ({ ticks: roundMoments(from, to, most, 0).ticks, tickFormat: durationAxis.label }),
};

const offsetSeconds = (asOf: string) => (Date.parse(`${asOf.slice(0, 19)}Z`) - Date.parse(asOf)) / 1000;

/** Writes Unix seconds in the answer's zone. */
export function zoneFormat({ as_of, timezone }: Zoned, options: Intl.DateTimeFormatOptions): (at: number) => string {
  const inZone = (timeZone: string, shift: number) => {
    const { format } = new Intl.DateTimeFormat("en-US", { ...options, timeZone });
    return (at: number) => format((at + shift) * 1000);
  };
  try {
    return inZone(timezone, 0);
  } catch {
    // The server's zone may have no IANA name, but the answer still carries its offset.
    return inZone("UTC", offsetSeconds(as_of));
  }
}

const TIME = { hour: "numeric", minute: "2-digit" } as const;
const DATE = { month: "short", day: "numeric" } as const;
export const DATE_AND_TIME = { ...DATE, ...TIME };

export const axisOf = (answer: Answer) => (answer.clock_starts_when ? durationAxis : clockAxis(answer));

export function clockAxis(answer: Zoned & Range & { assignees?: Range[] }): TimeAxis {
  const start = Date.parse(answer.as_of) / 1000;
  const wallStart = start + offsetSeconds(answer.as_of);
  // `as_of` is cut to the second, so a sum could name another minute than the answer's own words do.
  const stated = new Map<unknown, number>();
  for (const range of [...(answer.assignees ?? []), answer]) {
    if (range.likely_at) stated.set(range.likely_seconds, Date.parse(range.likely_at) / 1000 - start);
    if (range.worst_at) stated.set(range.worst_seconds, Date.parse(range.worst_at) / 1000 - start);
  }
  const writer = (options: Intl.DateTimeFormatOptions) => {
    const format = zoneFormat(answer, options);
    return (seconds: number) => format(start + seconds);
  };
  const [time, date, dateAndTime] = [writer(TIME), writer(DATE), writer(DATE_AND_TIME)];
  const weekdayAndTime = writer({ weekday: "short", ...TIME });
  return {
    label(after) {
      const seconds = stated.get(after) ?? after;
      if (Math.abs(seconds) > 6 * DAY) return dateAndTime(seconds);
      return date(seconds) === date(0) ? time(seconds) : weekdayAndTime(seconds);
    },
    ticks(from, to, most) {
      const { step, ticks } = roundMoments(from, to, most, wallStart);
      if (step >= DAY) return { ticks, tickFormat: date };
      if (step < 60) return { ticks, tickFormat: writer({ ...TIME, second: "2-digit" }) };
      return { ticks, tickFormat: to > DAY ? weekdayAndTime : time };
    },
  };
}
