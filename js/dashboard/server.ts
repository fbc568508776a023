// The dashboard's link to eta serve: requests, live signals and whether they are getting through.
import { QueryClient, useQuery } from "@tanstack/react-query";
import { createContext, useContext, useSyncExternalStore } from "react";
import { createHttpEngine } from "../src/engine/http.js";
import { createListeners } from "../src/engine/listeners.js";
import { createRunEstimates, type Signal } from "../src/headless/index.js";
import type { HistoryReply } from "../src/types.js";

const REFRESH_MS = 30_000;

export type Connection = "connecting" | "live" | "lost";
export type Server = ReturnType<typeof createServer>;

export function createServer(token: string) {
  const url = new URL(".", location.href);
  const engine = createHttpEngine({ url, token });
  // The server is usually on this computer, so the browser being offline says nothing about it.
  const queries = new QueryClient({
    defaultOptions: { queries: { networkMode: "always", retry: false, refetchInterval: REFRESH_MS } },
  });
  const listeners = createListeners<void>();
  let connection: Connection = "connecting";

  function note(signal: Signal) {
    if (signal.type === "sessions") {
      // After a break anything may have changed. Otherwise a run may have ended and joined its lane.
      if (connection === "lost") void queries.invalidateQueries();
      else if (connection === "live") void queries.invalidateQueries({ queryKey: ["lanes"] }, { cancelRefetch: false });
      connection = "live";
    } else if (signal.type === "connection" && !signal.connected) {
      connection = "lost";
      // The server may have come back with another token.
      void queries.invalidateQueries({ queryKey: ["info"] });
    }
    listeners.emit();
  }

  const estimates = createRunEstimates({
    subscribe: (listener) =>
      engine.subscribe((signal) => {
        listener(signal);
        note(signal);
      }),
  });

  async function info(): Promise<{ version: string; demo: boolean } | "locked"> {
    // fetch would throw on such a header, which would pass for a lost connection.
    if (/[^ -~]/.test(token)) return "locked";
    const response = await fetch(new URL("api/info", url), {
      headers: token ? { Authorization: `Bearer ${token}` } : {},
    });
    return response.status === 401 ? "locked" : response.json();
  }

  return { token, engine, queries, estimates, info, connection: () => connection, onConnection: listeners.add };
}

export const ServerContext = createContext<Server | undefined>(undefined);

export function useServer(): Server {
  const server = useContext(ServerContext);
  if (!server) throw new Error("A view was rendered outside the dashboard.");
  return server;
}

export const useEngine = () => useServer().engine;

export function useConnection(): Connection {
  const server = useServer();
  return useSyncExternalStore(server.onConnection, server.connection);
}

export function useSessions() {
  const { estimates } = useServer();
  return useSyncExternalStore(estimates.subscribe, estimates.sessions);
}

function busiestFirst({ lanes, notes }: HistoryReply) {
  const sorted = Object.entries(lanes).sort(([, a], [, b]) => b.runs_24h - a.runs_24h || b.runs_total - a.runs_total);
  return { lanes: sorted, notes };
}

export function useLanes() {
  const engine = useEngine();
  return useQuery({ queryKey: ["lanes"], queryFn: () => engine.history({}), select: busiestFirst });
}
