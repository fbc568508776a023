import { Component, type ReactNode, useEffect } from "react";
import type { Connection } from "../src/headless/store.js";
import { Empty } from "./parts.js";
import { currentRoute, href } from "./route.js";
import { useConnection, useInfo, useServer } from "./server.js";
import { useTitle } from "./title.js";
import { TokenPrompt } from "./token.js";
import { Backtest } from "./views/backtest.js";
import { Board } from "./views/board.js";
import { Estimate } from "./views/estimate.js";
import { Lanes } from "./views/lanes.js";
import { Running } from "./views/running.js";

const VIEWS = [
  { id: "running", title: "Running", View: Running },
  { id: "lanes", title: "Lanes", View: Lanes },
  { id: "estimate", title: "Estimate", View: Estimate },
  { id: "board", title: "Board", View: Board },
  { id: "backtest", title: "Backtest", View: Backtest },
] as const;

const CONNECTION_WORDS = { connecting: "Connecting", live: "Live", lost: "Not connected" };

/** The frame around the views. `visit` counts navigations, each of which starts its view afresh from the address. */
export function Shell({ visit, onToken }: { visit: number; onToken(token: string): void }) {
  const server = useServer();
  const connection = useConnection();
  const { data: info, isFetched } = useInfo();
  const locked = info === "locked";
  useEffect(() => (locked ? undefined : server.estimates.start()), [server, locked]);
  const current = VIEWS.find(({ id }) => id === currentRoute().view) ?? VIEWS[0];
  useTitle(current.title);
  if (locked) {
    return (
      <main>
        <TokenPrompt refused={server.token !== ""} onToken={onToken} />
      </main>
    );
  }
  return (
    <>
      <header className="top">
        <div>
          <span className="brand" title={info && `eta ${info.version}`}>
            <img src="icon.svg" alt="" width={20} height={20} />
            eta
            {info?.demo && <span className="tag">invented data</span>}
          </span>
          <nav aria-label="Views">
            {VIEWS.map(({ id, title }) => (
              <a key={id} href={href(id)} aria-current={id === current.id ? "page" : undefined}>
                {title}
              </a>
            ))}
          </nav>
          <span className="connection" data-state={connection.state}>
            {CONNECTION_WORDS[connection.state]}
          </span>
        </div>
      </header>
      <main className="stack" data-connection={connection.state}>
        {connection.state === "lost" && <Lost {...connection} />}
        {connection.state === "live" && info?.historyError && (
          <Banner title="eta cannot read its history, so estimates go without it.">{info.historyError}</Banner>
        )}
        {(isFetched || connection.state !== "connecting") && (
          <Guard key={visit}>
            <current.View />
          </Guard>
        )}
      </main>
    </>
  );
}

function Banner({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="problem banner" role="alert">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

function Lost({ code, message }: Connection) {
  const title = code === "network" ? "The connection to eta serve is lost." : "eta serve cannot show what is running.";
  return (
    <Banner title={title}>
      {message}
      <small>What you see may be out of date. This page reconnects by itself.</small>
    </Banner>
  );
}

/** Keeps a fault in one view from blanking the page. */
class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <Empty title="This view could not be drawn">Reload the page to try again. The cause: {error.message}</Empty>;
  }
}
