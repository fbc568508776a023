import { StrictMode } from "react";
import type { RunEstimates } from "../../src/headless/index.js";
import { RunEstimateChip, RunEstimatesProvider, useRunEstimate } from "../../src/react/index.js";
import { views } from "./views.js";

export const renders = { count: 0 };

function Hooked() {
  renders.count++;
  return <p id="hooked">{useRunEstimate("live")?.text}</p>;
}

/** A chip for each invented session, one given its view outright, and a user of the hook. */
export function App({ store }: { store: RunEstimates }) {
  return (
    <StrictMode>
      <RunEstimatesProvider store={store}>
        {Object.keys(views).map((id) => (
          <p key={id} id={id}>
            {id} <RunEstimateChip sessionId={id} />
          </p>
        ))}
        <p id="given">
          given <RunEstimateChip view={views.paused} />
        </p>
        <Hooked />
      </RunEstimatesProvider>
    </StrictMode>
  );
}
