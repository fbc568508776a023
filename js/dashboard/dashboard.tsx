import { QueryClientProvider } from "@tanstack/react-query";
import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { createRoot } from "react-dom/client";
import { RunEstimatesProvider } from "../src/react/index.js";
import { resumePlace } from "./place.js";
import { createServer, ServerContext } from "./server.js";
import { Shell } from "./shell.js";
import { keptToken, takeTokenFromAddress } from "./token.js";

function Dashboard({ firstToken }: { firstToken: string }) {
  // Each try is numbered, since a token that was refused before may be the right one by now.
  const [entry, setEntry] = useState({ token: firstToken, number: 0 });
  const server = useMemo(() => createServer(entry.token), [entry]);
  const [visit, setVisit] = useState(0);
  const enter = (token: string) => setEntry(({ number }) => ({ token, number: number + 1 }));
  useEffect(() => {
    const follow = async () => {
      const given = await takeTokenFromAddress();
      if (given !== undefined) enter(given);
      setVisit((visits) => visits + 1);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  });
  return (
    <ServerContext value={server}>
      <QueryClientProvider client={server.queries}>
        <RunEstimatesProvider store={server.estimates}>
          <Shell key={entry.number} visit={visit} onToken={enter} />
          <Scroll key={`visit ${visit}`} />
        </RunEstimatesProvider>
      </QueryClientProvider>
    </ServerContext>
  );
}

function Scroll() {
  useLayoutEffect(resumePlace, []);
  return null;
}

const firstToken = (await takeTokenFromAddress()) ?? keptToken();
const root = document.getElementById("root");
if (root) createRoot(root).render(<Dashboard firstToken={firstToken} />);
