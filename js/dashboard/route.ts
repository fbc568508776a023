import { useEffect, useState } from "react";

export type Fields = Record<string, string>;

/** A place in the dashboard, written `#view?name=value`. */
export interface Route {
  view: string;
  fields: Fields;
}

const TYPING_PAUSE_MS = 150;
/** Firefox refuses an address of over 1 MiB. */
const LONGEST_ADDRESS = 1_000_000;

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

export interface Binding {
  name: string;
  value: string;
  onChange(event: { target: { value: string } }): void;
}

export interface Form {
  /** The filled fields, once typing has paused. */
  settled: Fields;
  /** Whether the fields have changed since they settled. */
  typing: boolean;
  bind(name: string): Binding;
  set(changes: Fields): void;
}

/** Holds a view's named fields, and keeps them in the address so that a reload or a bookmark restores them. */
export function useForm(view: string, names: readonly string[], opening = (given: Fields) => given): Form {
  const [fields, setFields] = useState<Fields>(() => {
    const given = Object.entries(currentRoute().fields).filter(([name]) => names.includes(name));
    const first = opening(Object.fromEntries(given));
    return Object.fromEntries(names.map((name) => [name, first[name] ?? ""]));
  });
  const [settled, setSettled] = useState(fields);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(fields), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [fields]);
  useEffect(() => {
    const address = href(view, settled);
    if (currentRoute().view !== view) return;
    history.replaceState(history.state, "", address.length > LONGEST_ADDRESS ? href(view) : address);
  }, [view, settled]);
  const set = (changes: Fields) => setFields((before) => ({ ...before, ...changes }));
  return {
    settled: filled(settled),
    typing: fields !== settled,
    bind: (name) => ({ name, value: fields[name] ?? "", onChange: ({ target }) => set({ [name]: target.value }) }),
    set,
  };
}
