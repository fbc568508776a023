import { useSyncExternalStore } from "react";
import { onTick } from "../../src/headless/ticker.js";
import { formatCount } from "../../src/pure/format.js";
import {
  estimateReadout,
  formatEstimate,
  isRunEstimated,
  type Readout,
  type RunEstimateView,
  type SessionRow,
} from "../../src/pure/index.js";
import { batchWords, progressWords } from "../../src/pure/words.js";
import { RunEstimateChip } from "../../src/react/index.js";
import type { BatchView } from "../../src/types.js";
import { count, percent } from "../format.js";
import { Empty, Heading, Loading, Paged } from "../parts.js";
import { href } from "../route.js";
import { useConnection, useServer, useSessions } from "../server.js";
import { isWaiting, runName } from "../title.js";
import { ClearRun } from "./clear-run.js";

const DEEPEST_INDENT = 4;

export function Running() {
  const connection = useConnection().state;
  const sessions = useSessions();
  const subagents = sessions.flatMap((session) => session.runEstimates).filter((view) => view.depth > 0).length;
  const about = count(sessions.length, "session") + (subagents > 0 ? ` and ${count(subagents, "subagent")}` : "");
  return (
    <>
      <Heading
        title="Running"
        about={
          sessions.length > 0
            ? `${about}, ${connection === "lost" ? "when last heard from" : "counting down"}.`
            : "Work in progress, counting down."
        }
      />
      {sessions.length > 0 ? (
        <Paged items={[...sessions].sort(waitingThenOldest)} size={50}>
          {(shown) => (
            <div className="stack">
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
        <Empty title="Waiting for the server" />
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
const waits = (session: SessionRow) => Number(session.runEstimates.some(isWaiting));
const waitingThenOldest = (a: SessionRow, b: SessionRow) => waits(b) - waits(a) || startOf(a) - startOf(b);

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

function Progress({ view, readout }: { view: RunEstimateView; readout: Readout }) {
  const late = lateWords(readout.leftMs, (view.highMs ?? 0) - readout.workedMs);
  return (
    <div className="run-progress">
      {view.batch ? (
        <BatchProgress name={runName(view)} batch={view.batch} />
      ) : (
        <div className="track" aria-hidden="true">
          {isRunEstimated(view) && <div style={{ width: `${Math.min(readout.workedMs / view.totalMs, 1) * 100}%` }} />}
        </div>
      )}
      <small>{[progressWords(view, readout), late].filter(Boolean).join(" · ")}</small>
    </div>
  );
}

function Run({ sessionId, view }: { sessionId: string; view: RunEstimateView }) {
  const { estimates } = useServer();
  // Out of touch, the run may have ended, so nothing is said of how it stands.
  const heard = useConnection().state !== "lost";
  const read = () => estimateReadout(view, estimates.now());
  useSyncExternalStore(onTick, () => Math.floor(read().workedMs / 1000));
  const readout = read();
  const name = runName(view);
  const lane = view.lane && <a href={href("lanes", { filter: view.lane })}>{view.lane}</a>;
  const namedByLane = name === view.lane;
  return (
    <li className="run" data-state={heard ? readout.state : "lost"} data-depth={Math.min(view.depth, DEEPEST_INDENT)}>
      <div className="run-about">
        <div className="run-name">
          <span>{namedByLane ? lane : name}</span>
          {view.batch && <span className="tag">batch</span>}
          {view.todos && (
            <span className="tag">{`${formatCount(view.todos.done)} of ${count(view.todos.total, "todo")} done`}</span>
          )}
          {heard && isWaiting(view) && <span className="tag warn">waiting for you</span>}
        </div>
        {!namedByLane && <small>{lane}</small>}
        {view.batch?.items && <small className="run-items">Running {runningWords(view.batch)}</small>}
      </div>
      <RunEstimateChip className="run-left" sessionId={sessionId} runId={view.runId} />
      {heard && <Progress view={view} readout={readout} />}
      {heard && <ClearRun sessionId={sessionId} runId={view.runId} name={name} />}
      {view.problem && <small className="run-problem">{view.problem.message}</small>}
    </li>
  );
}
