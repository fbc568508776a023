import type { Context, Ops } from "../types.js";

export type EngineRequest = { [Op in keyof Ops]: { op: Op; args?: Ops[Op]["args"] } }[keyof Ops] & Context;

/** A call whose `signal` aborts rejects with its reason. */
type CallContext = Context & { signal?: AbortSignal | undefined };

type Method<Op extends keyof Ops> = (args: Ops[Op]["args"], context?: CallContext) => Promise<Ops[Op]["reply"]>;

/** The core's ops (docs/reference.md). An error reply rejects with an `EtaError`. */
export interface Engine {
  /** Sends a whole request. */
  call(request: EngineRequest): Promise<unknown>;
  /** Forecasts when some work will be done. */
  estimate: Method<"estimate">;
  /** Records one finished run in a lane. */
  recordRun: Method<"record_run">;
  /** Describes each lane. */
  history: Method<"history">;
  /** Answers the /eta chat command. */
  command: Method<"command">;
  /** Reports how often past forecasts would have held. */
  backtest: Method<"backtest">;
  /** Forecasts a whole kanban board. */
  board: Method<"board">;
  /** Chooses the tasks to read where a board's file cannot be. */
  kanbanSample: Method<"kanban_sample">;
  /** Applies one event to a live session. `createTracker` also carries out the effects. */
  liveStep: Method<"live_step">;
  /** Reads past runs from a file's content. */
  parseRuns: Method<"parse_runs">;
  /** Forecasts from a file's runs, which the host serves, and its work in progress. */
  estimateFile: Method<"estimate_file">;
}

export function engineOver(send: (request: EngineRequest, signal?: AbortSignal) => Promise<unknown>): Engine {
  const method = <Op extends keyof Ops>(op: Op) =>
    ((args, given) => {
      const { signal, ...context } = given ?? {};
      return send({ ...context, op, args } as EngineRequest, signal);
    }) as Method<Op>;
  return {
    call: (request) => send(request),
    estimate: method("estimate"),
    recordRun: method("record_run"),
    history: method("history"),
    command: method("command"),
    backtest: method("backtest"),
    board: method("board"),
    kanbanSample: method("kanban_sample"),
    liveStep: method("live_step"),
    parseRuns: method("parse_runs"),
    estimateFile: method("estimate_file"),
  };
}
