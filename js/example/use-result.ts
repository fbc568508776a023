import { useEffect, useState } from "react";

/** The core holds the page's thread while it works, so it waits for a pause in the typing. */
const PAUSE_MS = 200;

type Work<Value> = () => Promise<Value>;

interface Outcome<Value> {
  work?: Work<Value>;
  value?: Value;
  error?: Error;
}

/** The outcome of the latest work, which must be memoised. The one before stands, as `stale`, until it is in. */
export function useResult<Value>(work: Work<Value>): { value?: Value; error?: Error; stale: boolean } {
  const [outcome, setOutcome] = useState<Outcome<Value>>({});
  useEffect(() => {
    let latest = true;
    const start = () =>
      work().then(
        (value) => latest && setOutcome({ work, value }),
        (error: Error) => latest && setOutcome({ work, error }),
      );
    const timer = setTimeout(start, PAUSE_MS);
    return () => {
      latest = false;
      clearTimeout(timer);
    };
  }, [work]);
  return { value: outcome.value, error: outcome.error, stale: outcome.work !== work };
}
