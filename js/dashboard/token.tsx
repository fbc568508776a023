import type { FormEvent } from "react";
import { Field } from "./parts.js";
import { readInfo } from "./server.js";

const KEY = "eta-token";

export function keepToken(token: string): string {
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // With storage turned off the token lasts until the next reload.
  }
  return token;
}

const IN_ADDRESS = "#token=";

/** Moves a token out of the address, where it would be bookmarked or shown on a shared screen. */
export async function takeTokenFromAddress(): Promise<string | undefined> {
  if (!location.hash.startsWith(IN_ADDRESS)) return undefined;
  const written = location.hash.slice(IN_ADDRESS.length);
  history.replaceState(null, "", location.pathname + location.search);
  // Only the server can tell whether a percent sign is the token's own, the browser's or a script's.
  const pasted = written.replace(/%(22|3C|3E|60)/g, decodeURIComponent);
  const encoded = new URLSearchParams(`token=${written.replaceAll("+", "%2B")}`).get("token") ?? "";
  for (const other of new Set([written, encoded])) {
    if (other !== pasted && (await isAdmitted(other))) return keepToken(other);
  }
  return keepToken(pasted);
}

const isAdmitted = (token: string) =>
  readInfo(token).then(
    (info) => info !== "locked",
    () => false,
  );

export function keptToken(): string {
  try {
    return sessionStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

export function TokenPrompt({ refused, onToken }: { refused: boolean; onToken(token: string): void }) {
  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    onToken(keepToken(String(new FormData(event.currentTarget).get("token")).trim()));
  }
  return (
    <form className="card stack prompt" onSubmit={submit}>
      <h1>This server needs its token</h1>
      <p className="muted">
        Enter the token that <code>eta serve</code> was started with. It is kept in this tab only.
      </p>
      <Field label="Token" name="token" type="password" required autoFocus />
      {refused && (
        <p className="problem" role="alert">
          The server refused that token.
        </p>
      )}
      <button type="submit" className="primary">
        Open the dashboard
      </button>
    </form>
  );
}
