import { useEffect, useState } from "react";

export type Fields = Record<string, string>;

/** A place in the dashboard, written `#view?name=value`. */
export interface Route {
  view: string;
  fields: Fields;
}

const TYPING_PAUSE_MS = 150;

export function href(view: string, fields: Fields = {}): string {
  const query = new URLSearchParams(filled(fields)).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}

function filled(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim() !== ""));
}

export function currentRoute(): Route {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, fields: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export interface Form {
  /** The filled fields, once typing has paused. */
  settled: Fields;
  bind(name: string): { name: string; value: string; onChange(event: { target: { value: string } }): void };
}

/** Holds a view's named fields, and keeps them in the address so that a reload or a bookmark restores them. */
export function useForm(view: string, names: readonly string[], defaults?: (given: Fields) => Fields): Form {
  const [fields, setFields] = useState<Fields>(() => {
    const given = currentRoute().fields;
    const first = { ...defaults?.(given), ...given };
    return Object.fromEntries(names.map((name) => [name, first[name] ?? ""]));
  });
  const [settled, setSettled] = useState(fields);
  useEffect(() => {
    if (fields === settled) return;
    const timer = setTimeout(() => {
      setSettled(fields);
      history.replaceState(null, "", href(view, fields));
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [view, fields, settled]);
  return {
    settled: filled(settled),
    bind: (name) => ({
      name,
      value: fields[name] ?? "",
      onChange: ({ target: { value } }) => setFields((before) => ({ ...before, [name]: value })),
    }),
  };
}
