// Pieces that several views share.
import type { UseQueryResult } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { EtaError } from "../src/engine/error.js";
import { formatCount } from "../src/pure/format.js";
import { errorWords, type Labels } from "./labels.js";
import { currentPlace } from "./place.js";
import type { Binding } from "./route.js";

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

/** A choice among `choices`, by value. Any other value that the address holds is shown too, since it is sent. */
export function Choice({ label, choices, ...select }: { label: string; choices: Record<string, string> } & Binding) {
  return (
    <label className="field">
      <span>{label}</span>
      <select {...select}>
        {Object.entries({ [select.value]: select.value, ...choices }).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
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

export function Failure({ query, labels = {} }: { query: UseQueryResult; labels?: Labels }) {
  const mayPass = query.error instanceof EtaError && PASSING_FAULTS.includes(query.error.code);
  return (
    <div className="problem" role="alert">
      <span>{errorWords(query.error, labels)}</span>
      {mayPass && (
        <button type="button" onClick={() => query.refetch()}>
          Try again
        </button>
      )}
    </div>
  );
}

interface ReplyProps<T> {
  query: UseQueryResult<T>;
  labels?: Labels;
  children: (reply: T) => ReactNode;
}

/** Shows a query's reply, or its loading or error state. A reply that could not be refreshed stays, dimmed. */
export function Reply<T>({ query, labels, children }: ReplyProps<T>) {
  return (
    <>
      {query.isError && <Failure query={query} labels={labels} />}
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

interface PagedProps<T> {
  /** Tells a view's lists apart. */
  name?: string;
  items: T[];
  size: number;
  children: (shown: T[]) => ReactNode;
}

/** Renders a long list a page at a time, and as far as before when the reader comes back to it. */
export function Paged<T>({ name = "", items, size, children }: PagedProps<T>) {
  const [limit, setLimit] = useState(() => currentPlace().shown.get(name) ?? size);
  function showMore() {
    currentPlace().shown.set(name, limit * 2);
    setLimit(limit * 2);
  }
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <button type="button" className="more" onClick={showMore}>
          Show more ({formatCount(items.length - limit)} left)
        </button>
      )}
    </>
  );
}

export { Legend } from "./plots/legend.js";
