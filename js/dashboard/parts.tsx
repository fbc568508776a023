// Pieces that several views share.
import type { UseQueryResult } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { EtaError } from "../src/engine/error.js";

export function Heading({ title, about, children }: { title: string; about: ReactNode; children?: ReactNode }) {
  return (
    <div className="heading">
      <div>
        <h1>{title}</h1>
        <p className="muted">{about}</p>
      </div>
      {children}
    </div>
  );
}

export function Field({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="field">
      <span>{label}</span>
      <input autoComplete="off" autoCapitalize="off" spellCheck={false} {...input} />
    </label>
  );
}

export function Figure({ name, warn, children }: { name: string; warn?: boolean; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd className={warn ? "warn" : undefined}>{children}</dd>
    </div>
  );
}

export function Loading() {
  return (
    <div className="card state loading" role="status">
      Loading…
    </div>
  );
}

export function Empty({ title, commands, children }: { title: string; commands?: string[]; children?: ReactNode }) {
  return (
    <div className="card state">
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {commands && <pre>{commands.join("\n")}</pre>}
    </div>
  );
}

const PASSING_FAULTS = ["network", "unavailable", "host_error", "internal"];

export function Failure({ query, message = query.error?.message }: { query: UseQueryResult; message?: string }) {
  const mayPass = !(query.error instanceof EtaError) || PASSING_FAULTS.includes(query.error.code);
  return (
    <div className="problem" role="alert">
      <span>{message}</span>
      {mayPass && (
        <button type="button" onClick={() => query.refetch()}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Shows a query's reply, or its loading or error state. A reply that could not be refreshed stays, dimmed. */
export function Reply<T>({ query, children }: { query: UseQueryResult<T>; children: (reply: T) => ReactNode }) {
  return (
    <>
      {query.isError && <Failure query={query} />}
      {query.isPending && <Loading />}
      {query.data !== undefined && (
        <div className={query.isError || query.isPlaceholderData ? "stack stale" : "stack"}>{children(query.data)}</div>
      )}
    </>
  );
}

export function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <ul className="notes">
      {[...new Set(notes)].map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
}

/** Renders a long list a page at a time. */
export function Paged<T>({ items, size, children }: { items: T[]; size: number; children: (shown: T[]) => ReactNode }) {
  const [limit, setLimit] = useState(size);
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <button type="button" className="more" onClick={() => setLimit(limit * 2)}>
          Show more ({(items.length - limit).toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}

export { Legend } from "./plots/legend.js";
