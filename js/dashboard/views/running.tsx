import { useSyncExternalStore } from "react";
import { onTick } from "../../src/headless/ticker.js";
import {
  estimateReadout,
  formatEstimate,
  isRunEstimated,
  type RunEstimateView,
  type SessionRow,
} from "../../src/pure/index.js";
import { batchWords } from "../../src/pure/words.js";
import { RunEstimateChip } from "../../src/react/index.js";
import type { BatchView } from "../../src/types.js";
import { count, duration, percent } from "../format.js";
import { Empty, Heading, Loading, Paged } from "../parts.js";
import { href } from "../route.js";
import { useConnection, useServer, useSessions } from "../server.js";
import { runName } from "../title.js";

const DEEPEST_INDENT = 4;

export function Running() {
  const connection = useConnection();
  const sessions = useSessions();
  const subagents = sessions.flatMap((session) => session.runEstimates).filter((view) => view.depth > 0).length;
  const about = count(sessions.length, "session") + (subagents > 0 ? ` and ${count(subagents, "subagent")}` : "");
  return (
    <>
      <Heading
        title="Running"
        about={sessions.length > 0 ? `${about}, counting down.` : "Work in progress, counting down."}
      />
      {sessions.length > 0 ? (
        <Paged items={[...sessions].sort((a, b) => startOf(a) - startOf(b))} size={50}>
          {(shown) => (
            <div className={connection === "lost" ? "stack stale" : "stack"}>
              {shown.map(({ sessionId, runEstimates }) => (
                <ul key={sessionId} className="card session">
                  {runEstimates.map((view) => (
                    <Run key={view.runId} sessionId={sessionId} view={view} />
                  ))}
                </ul>
              ))}
            </div>
          )}
        </Paged>
      ) : connection === "connecting" ? (
        <Loading />
      ) : connection === "lost" ? (
        <Empty title="Waiting for the server" commands={["eta serve"]} />
      ) : (
        <Empty
          title="Nothing is running"
          commands={["eta run -- make test", "eta install claude-code", "eta install hermes"]}
        >
          Count a command down, or connect an agent. Its runs appear here as they start.
        </Empty>
      )}
    </>
  );
}

const startOf = (session: SessionRow) => session.runEstimates[0]?.startedAt ?? 0;

/** The time left at the high mark, which four runs in five keep. Empty where it adds nothing to the chip. */
function lateWords(leftMs: number, lateMs: number): string {
  const late = formatEstimate(lateMs);
  return leftMs === 0 || late === formatEstimate(leftMs) ? "" : `${late} left if late`;
}

function runningWords({ items = [], running }: BatchView): string {
  return items.join(", ") + (running > items.length ? ` and ${running - items.length} more` : "");
}

/** The bar is the share of the expected working time, which need not be the share of the items. */
function BatchProgress({ name, batch }: { name: string; batch: BatchView }) {
  const known = batch.total > 0;
  const words = batchWords(batch);
  return (
    <>
      <div
        className="track"
        role="progressbar"
        aria-label={name}
        aria-valuenow={known ? Math.round(batch.share * 100) : undefined}
        aria-valuetext={known ? `${percent(batch.share)}, ${words}` : words}
      >
        {known && <div style={{ width: `${batch.share * 100}%` }} />}
      </div>
      <span className="run-counts">{words}</span>
    </>
  );
}

function Run({ sessionId, view }: { sessionId: string; view: RunEstimateView }) {
  const { estimates } = useServer();
  const read = () => estimateReadout(view, estimates.now());
  useSyncExternalStore(onTick, () => Math.floor(read().workedMs / 1000));
  const { state, workedMs, leftMs } = read();
  const late = lateWords(leftMs, (view.highMs ?? 0) - workedMs);
  const estimated = isRunEstimated(view);
  const worked = duration(Math.floor(workedMs / 1000));
  const progress = estimated ? `${worked} of about ${formatEstimate(view.totalMs)}` : `${worked}, no estimate yet`;
  return (
    <li className="run" data-state={state} data-depth={Math.min(view.depth, DEEPEST_INDENT)}>
      <div className="run-about">
        <div className="run-name">
          <span>{runName(view)}</span>
          {view.batch && <span className="tag">batch</span>}
          {state === "paused" && <span className="tag warn">waiting for you</span>}
        </div>
        <small>{view.lane && <a href={href("lanes", { filter: view.lane })}>{view.lane}</a>}</small>
        {view.batch?.items && <small className="run-items">Running {runningWords(view.batch)}</small>}
      </div>
      <RunEstimateChip className="run-left" sessionId={sessionId} runId={view.runId} />
      <div className="run-progress">
        {view.batch ? (
          <BatchProgress name={runName(view)} batch={view.batch} />
        ) : (
          <div className="track" aria-hidden="true">
            {estimated && <div style={{ width: `${Math.min(workedMs / view.totalMs, 1) * 100}%` }} />}
          </div>
        )}
        <small>{late ? `${progress} · ${late}` : progress}</small>
      </div>
      {view.problem && <small className="run-problem">{view.problem.message}</small>}
    </li>
  );
}
