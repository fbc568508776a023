import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatAgo, formatCount, formatDuration, formatMoment, formatPercent } from "../../src/pure/format.js";

const formats = JSON.parse(readFileSync(new URL("../../../testdata/formats.json", import.meta.url), "utf8"));

test.each<[string, (value: never) => string]>([
  ["duration", formatDuration],
  ["ago", formatAgo],
  ["percent", formatPercent],
  ["count", formatCount],
  ["moment", (at: string) => formatMoment(Date.parse(at), Date.parse(formats.now), formats.timezone)],
])("a %s is written as the core writes it", (kind, write) => {
  const rows: [never, string][] = formats[kind];
  expect(rows.map(([value]) => [value, write(value)])).toEqual(rows);
});
