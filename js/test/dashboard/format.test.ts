import { expect, test } from "vitest";
import { clockAxis } from "../../dashboard/axis.js";

const plain = (text: string) => text.replace(/\s/g, " ");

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
