export type { RunEstimateView, SessionRow, Signal } from "../pure/index.js";
export { createSidebarLive, type SidebarLive, type SidebarLiveOptions, type SidebarRow } from "./sidebar.js";
export {
  type Connection,
  createRunEstimates,
  type ListedRow,
  type RunEstimates,
  type RunEstimatesOptions,
  type RunRef,
} from "./store.js";
