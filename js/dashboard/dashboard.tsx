import { QueryClientProvider } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { createRoot } from "react-dom/client";
import { RunEstimatesProvider } from "../src/react/index.js";
import { createServer, ServerContext } from "./server.js";
import { Shell } from "./shell.js";
import { keptToken, takeTokenFromAddress } from "./token.js";

function Dashboard() {
  const [token, setToken] = useState(() => takeTokenFromAddress() ?? keptToken());
  const server = useMemo(() => createServer(token), [token]);
  const [visit, setVisit] = useState(0);
  useEffect(() => {
    const follow = () => {
      const given = takeTokenFromAddress();
      if (given !== undefined) setToken(given);
      setVisit((visits) => visits + 1);
      scrollTo(0, 0);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return (
    <ServerContext value={server}>
      <QueryClientProvider client={server.queries}>
        <RunEstimatesProvider store={server.estimates}>
          <Shell key={token} visit={visit} onToken={setToken} />
        </RunEstimatesProvider>
      </QueryClientProvider>
    </ServerContext>
  );
}

const root = document.getElementById("root");
if (root) createRoot(root).render(<Dashboard />);
