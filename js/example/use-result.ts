import { useEffect, useState } from "react";

interface Result<Value> {
  value?: Value;
  error?: string;
}

/** The outcome of the latest work, which must be memoised. The one before stands until it is in. */
export function useResult<Value>(work: () => Promise<Value>): Result<Value> {
  const [result, setResult] = useState<Result<Value>>({});
  useEffect(() => {
    let latest = true;
    work().then(
      (value) => latest && setResult({ value }),
      (error: Error) => latest && setResult({ error: error.message }),
    );
    return () => {
      latest = false;
    };
  }, [work]);
  return result;
}
