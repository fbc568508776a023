import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useEngine } from "../server.js";

/** Rows that stand for Hermes's work, a followed file or a batch's items, and so have no run of their own to end. */
const DERIVED = ["kanban:", "cron:", "follow:", "batch:"];

/** Ends a run whose program has died without a word. */
export function ClearRun({ sessionId, runId, name }: { sessionId: string; runId: string; name: string }) {
  const engine = useEngine();
  const [asking, setAsking] = useState(false);
  const clear = useMutation({
    mutationFn: () => engine.live({ type: "finish", sessionId, runId, outcome: "stopped" }),
    networkMode: "always",
  });
  if (DERIVED.some((prefix) => sessionId.startsWith(prefix))) return null;
  return (
    <>
      <button
        type="button"
        className="run-clear"
        title="Clear this run"
        aria-label={`Clear ${name}`}
        aria-expanded={asking}
        onClick={() => setAsking(!asking)}
      >
        ×
      </button>
      {asking && (
        <div className="problem run-problem" role="alert">
          <span>
            {clear.error?.message ?? "Clear this run? Its program is not stopped, and its time is not recorded."}
          </span>
          <span className="buttons">
            <button type="button" onClick={() => clear.mutate()}>
              Clear it
            </button>
            <button type="button" onClick={() => setAsking(false)}>
              Keep it
            </button>
          </span>
        </div>
      )}
    </>
  );
}
