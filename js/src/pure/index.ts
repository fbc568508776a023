export type { Readout, RunEstimateView, SessionRow } from "../types.js";
export { estimateReadout, formatEstimate, isRunEstimated } from "./readout.js";
export type { Signal } from "./signal.js";
