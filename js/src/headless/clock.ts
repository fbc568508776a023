/** The monotonic clock may stop while the computer sleeps, so it is trusted only for this long. */
const MONOTONIC_MS = 30_000;

/** Gives a clock that reads `time` now. A remote source's does not move when the viewer's clock is set. */
export function clockFrom(time: number, remote: boolean): () => number {
  const offset = time - Date.now();
  const setAt = performance.now();
  return () => {
    const passed = performance.now() - setAt;
    return remote && passed < MONOTONIC_MS ? Math.round(time + passed) : Date.now() + offset;
  };
}
