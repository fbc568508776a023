import { expect, test } from "vitest";
import { clockAxis } from "../../dashboard/axis.js";
import { duration, percent } from "../../dashboard/format.js";

const plain = (text: string) => text.replace(/\s/g, " ");

test("a length has at most two units, and carries over when it rounds", () => {
  const lengths = [0, 0.25, 59.6, 125, 3599, 3900, 86399, 95000];
  expect(lengths.map(duration)).toEqual(["0s", "250ms", "1m", "2m 5s", "1h", "1h 5m", "1d", "1d 2h"]);
});

test("a share is not rounded to a certainty", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "50%", ">99%", "100%"]);
});

test.each(["Asia/Kathmandu", "UTC+05:45"])("ticks fall on the round hours of %s", (timezone) => {
  const { ticks, tickFormat } = clockAxis({ as_of: "2027-01-05T09:10:00+05:45", timezone }).ticks(0, 10_800, 3);
  expect(ticks.map(tickFormat).map(plain)).toEqual(["10:00 AM", "11:00 AM", "12:00 PM"]);
});

test("a time on another day names the day, across a change of the clocks", () => {
  const { label } = clockAxis({ as_of: "2027-03-27T22:00:00Z", timezone: "Europe/Dublin" });
  expect([3600, 4 * 3600, 10 * 86400].map(label).map(plain)).toEqual(["11:00 PM", "Sun 3:00 AM", "Apr 6, 11:00 PM"]);
});

test("likely is the minute that the answer states", () => {
  const range = { likely_seconds: 59.4, likely_at: "2027-01-05T09:01:00Z" };
  expect(plain(clockAxis({ as_of: "2027-01-05T09:00:00Z", timezone: "UTC", ...range }).label(59.4))).toBe("9:01 AM");
});
