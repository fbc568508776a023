import { createStore, del, get, keys, set, update } from "idb-keyval";

/** Values by name: in IndexedDB where there is one, and otherwise in memory. */
export interface KeyValueStore<Value> {
  /** Whether other tabs and workers see the same values. */
  shared: boolean;
  keys(): Promise<string[]>;
  get(key: string): Promise<Value | undefined>;
  set(key: string, value: Value): Promise<unknown>;
  /** Reads and writes in one transaction. */
  update(key: string, change: (old: Value | undefined) => Value): Promise<unknown>;
  delete(key: string): Promise<unknown>;
}

export function openKeyValueStore<Value>(name: string): KeyValueStore<Value> {
  if (typeof indexedDB === "undefined") {
    const values = new Map<string, Value>();
    return {
      shared: false,
      keys: async () => [...values.keys()],
      get: async (key) => values.get(key),
      set: async (key, value) => values.set(key, value),
      update: async (key, change) => values.set(key, change(values.get(key))),
      delete: async (key) => values.delete(key),
    };
  }
  const store = createStore(name, "values");
  return {
    shared: true,
    keys: () => keys<string>(store),
    get: (key) => get(key, store),
    set: (key, value) => set(key, value, store),
    update: (key, change) => update(key, change, store),
    delete: (key) => del(key, store),
  };
}
