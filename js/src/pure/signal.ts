import type { RunEstimateView, SessionRow } from "../types.js";

/** What a source of live estimates tells its listeners. */
export type Signal =
  | { type: "run:estimate"; sessionId: string; estimate: RunEstimateView }
  /** The whole list at the source's time `now`: a run or session that is not in it has ended. */
  | { type: "sessions"; now: number; sessions: SessionRow[] }
  /** The source's time, from one that tells it every few seconds. */
  | { type: "clock"; now: number }
  /** A lost connection has its cause in `message`, and an error's `code`. */
  | { type: "connection"; connected: boolean; message?: string; code?: string };
