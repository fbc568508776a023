// The dashboard's link to eta serve: requests, live signals and whether they are getting through.
import { QueryClient, useQuery } from "@tanstack/react-query";
import { createContext, useContext, useSyncExternalStore } from "react";
import { createHttpEngine } from "../src/engine/http.js";
import { createRunEstimates, type Signal } from "../src/headless/index.js";
import type { HistoryReply } from "../src/types.js";

const REFRESH_MS = 30_000;

export type Server = ReturnType<typeof createServer>;

interface Info {
  version: string;
  demo: boolean;
  historyError?: string;
}

export async function readInfo(token: string): Promise<Info | "locked"> {
  // fetch would throw on such a header, which would pass for a lost connection.
  if (/[^ -~]/.test(token)) return "locked";
  const response = await fetch("api/info", { headers: token ? { Authorization: `Bearer ${token}` } : {} });
  return response.status === 401 ? "locked" : response.json();
}

export function createServer(token: string) {
  const engine = createHttpEngine({ url: new URL(".", location.href), token });
  // The server is usually on this computer, so the browser being offline says nothing about it.
  const queries = new QueryClient({
    defaultOptions: { queries: { networkMode: "always", retry: false, refetchInterval: REFRESH_MS } },
  });
  let broken = false;

  function refreshAfter(signal: Signal) {
    if (signal.type === "connection" && !signal.connected) {
      broken = true;
      // The server has come back with another token.
      if (signal.code === "unauthorized") queries.setQueryData(["info"], "locked");
    } else if (signal.type === "sessions") {
      // After a break anything may have changed. Otherwise a run may have ended and joined its lane.
      if (broken) void queries.invalidateQueries();
      else void queries.invalidateQueries({ queryKey: ["lanes"] }, { cancelRefetch: false });
      broken = false;
    }
  }

  const estimates = createRunEstimates({
    subscribe: (listener) =>
      engine.subscribe((signal) => {
        listener(signal);
        refreshAfter(signal);
      }),
  });

  return { token, engine, queries, estimates };
}

export const ServerContext = createContext<Server | undefined>(undefined);

export function useServer(): Server {
  const server = useContext(ServerContext);
  if (!server) throw new Error("A view was rendered outside the dashboard.");
  return server;
}

export const useEngine = () => useServer().engine;

export function useConnection() {
  const { estimates } = useServer();
  return useSyncExternalStore(estimates.subscribe, estimates.connection);
}

/** What the server says of itself. It is asked often enough to tell of a fault in the store within 30 seconds. */
export function useInfo() {
  const { token } = useServer();
  return useQuery({
    queryKey: ["info"],
    queryFn: () => readInfo(token),
    refetchInterval: ({ state }) => state.data !== "locked" && REFRESH_MS / 2,
    refetchOnWindowFocus: ({ state }) => state.data !== "locked",
  });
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
