import type { CSSProperties, ReactElement } from "react";
import { ACCENT, BACKGROUND, MUTED, WARNING } from "../element/theme.js";
import type { Answer } from "../types.js";

export interface RangeAnswerProps {
  /** The reply of `estimate` or of `board`. */
  answer: Pick<Answer, "status" | "answer"> & Partial<Answer>;
  className?: string | undefined;
}

const STATUSES: Record<Answer["status"], { title: string; color: string }> = {
  ok: { title: "Forecast", color: ACCENT },
  done: { title: "Done", color: ACCENT },
  blocked_on_person: { title: "Waiting on a person", color: WARNING },
  unbounded: { title: "No honest ETA", color: WARNING },
  no_data: { title: "No history yet", color: MUTED },
};
const CONFIDENCE = { normal: "", low: " · low confidence", rough: " · rough" };
// Every answer names a risk and may have notes. These mean that something is wrong now.
const ALARMS = new Set([
  ...["run_overdue", "run_quiet", "failures", "dispatch"],
  ...["pace_changed", "old_history", "timezone_fallback", "impossible_runs", "runs_unavailable"],
]);

const line: CSSProperties = { margin: 0 };
const coded = (code?: string | null): CSSProperties => ({ ...line, color: code && ALARMS.has(code) ? WARNING : MUTED });

/** A simulation's risk is worth a line only where it is a cause, and has a range to add to. */
function namesRisk({ biggest_risk, method, risk_code, worst_seconds }: RangeAnswerProps["answer"]): boolean {
  if (!biggest_risk) return false;
  return method !== "simulation" || (risk_code !== "slow_runs" && worst_seconds != null);
}

/** An answer in the core's own words, with its likely and worst finish drawn to scale. */
export function RangeAnswer({ answer, className }: RangeAnswerProps): ReactElement {
  const { title, color } = STATUSES[answer.status];
  const { likely_seconds: likely, worst_seconds: worst, notes = [] } = answer;
  return (
    <div
      className={className ? `eta-answer ${className}` : "eta-answer"}
      data-status={answer.status}
      style={{ display: "grid", gap: ".5em", overflowWrap: "anywhere" }}
    >
      <p style={{ ...line, color, fontSize: ".875em", fontWeight: 600 }}>
        {title + (worst ? CONFIDENCE[answer.confidence ?? "normal"] : "")}
      </p>
      <p style={{ ...line, fontSize: "1.15em", fontWeight: 600 }}>{answer.answer}</p>
      {likely != null && worst ? <RangeBar share={likely / worst} color={color} /> : null}
      {answer.rests_on && <p style={line}>Rests on: {answer.rests_on}</p>}
      {namesRisk(answer) && (
        <p data-risk={answer.risk_code} style={coded(answer.risk_code)}>
          Biggest risk: {answer.biggest_risk}
        </p>
      )}
      {notes.map((note, i) => (
        <p
          key={note}
          data-note={answer.note_codes?.[i]}
          style={{ ...coded(answer.note_codes?.[i]), fontSize: ".875em" }}
        >
          {note}
        </p>
      ))}
    </div>
  );
}

// Hidden from screen readers, since the sentence above it has both figures.
function RangeBar({ share, color }: { share: number; color: string }): ReactElement {
  const width = `${Math.round(share * 100)}%`;
  return (
    <div aria-hidden="true" style={{ fontSize: ".75em" }}>
      <div style={{ borderRadius: 4, background: BACKGROUND }}>
        <div style={{ width, height: 8, borderRadius: 4, background: color }} />
      </div>
      <div style={{ display: "flex", justifyContent: "space-between", gap: "1em", color: MUTED, whiteSpace: "nowrap" }}>
        <span style={{ flexBasis: width, textAlign: "end" }}>likely</span>
        <span>worst</span>
      </div>
    </div>
  );
}
