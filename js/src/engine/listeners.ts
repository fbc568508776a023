export function createListeners<Value>() {
  const entries = new Set<{ listener: (value: Value) => void }>();
  return {
    isEmpty: () => entries.size === 0,
    add(listener: (value: Value) => void): () => void {
      const entry = { listener };
      entries.add(entry);
      return () => void entries.delete(entry);
    },
    emit(value: Value): void {
      for (const { listener } of entries) {
        try {
          listener(value);
        } catch (error) {
          console.error(error); // One listener's fault must not cost the others their signal.
        }
      }
    },
  };
}
