// What the list of lanes and one lane's trend both show.
import type { LaneStats, LaneTrend } from "../../src/types.js";
import { duration, percent } from "../format.js";
import { Figure } from "../parts.js";

const CHANGES: Record<string, { text: string; tone: string }> = {
  slower: { text: "slower", tone: "warn" },
  less_reliable: { text: "less reliable", tone: "warn" },
  faster: { text: "faster", tone: "accent" },
  more_reliable: { text: "more reliable", tone: "accent" },
};

export const toneOf = (verdict: string) => CHANGES[verdict]?.tone;

export const length = (seconds?: number | null) => (typeof seconds === "number" ? duration(seconds) : "–");

/** The colour goes by the rate as it is written, so that equal figures look alike. */
export function Rate({ rate }: { rate: number }) {
  const written = Math.round(rate * 100);
  const level = written >= 90 ? "good" : written >= 60 ? "fair" : "poor";
  return (
    <span className="rate" data-level={level}>
      {percent(rate)}
    </span>
  );
}

export function LaneFigures({ stats: { forecast } }: { stats: LaneStats }) {
  return (
    <dl className="figures">
      <Figure name="Typical">{length(forecast?.typical_run_seconds)}</Figure>
      <Figure name="Slow">{length(forecast?.slow_run_seconds)}</Figure>
      <Figure name="Success">{forecast ? <Rate rate={forecast.success_rate} /> : "–"}</Figure>
    </dl>
  );
}

export function ChangeTags({ trend, streak }: { trend?: LaneTrend; streak: number }) {
  const changed = trend ? [trend.length, trend.reliability].filter((finding) => finding.change) : [];
  return (
    <>
      {streak > 1 && <span className="tag warn">{streak} failed in a row</span>}
      {changed.map(({ verdict, text }) => (
        <span key={verdict} className={`tag ${toneOf(verdict)}`} title={text}>
          {CHANGES[verdict]?.text}
        </span>
      ))}
    </>
  );
}
