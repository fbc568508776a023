const LANES = [
  { lane: "build", minutes: 7, failEvery: 9 },
  { lane: "render", minutes: 22, failEvery: 30 },
  { lane: "flaky-tests", minutes: 4, failEvery: 3 },
];
const SPREAD = [1, 0.8, 1.15, 0.9, 1.7, 1.05, 0.7, 1.3, 0.95, 2.2, 0.85];

/** A CSV file of invented runs that lead up to now. */
export function sampleFile(): File {
  const rows = LANES.flatMap(({ lane, minutes, failEvery }) =>
    Array.from({ length: 40 }, (_, i) => {
      const start = new Date(Date.now() - (i + 1) * 3_600_000).toISOString();
      const seconds = Math.round(minutes * 60 * (SPREAD[i % SPREAD.length] ?? 1));
      return [lane, start, seconds, i === 20 ? "cancelled" : (i + 1) % failEvery ? "passed" : "failed"].join();
    }),
  );
  return new File([["lane,started_at,duration_seconds,result", ...rows].join("\n")], "invented-runs.csv");
}
