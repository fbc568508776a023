import type { FormEvent } from "react";
import { Field } from "./parts.js";

const KEY = "eta-token";

export function keepToken(token: string): string {
  try {
    sessionStorage.setItem(KEY, token);
  } catch {
    // With storage turned off the token lasts until the next reload.
  }
  return token;
}

/** Moves a token out of the address, where it would be bookmarked or shown on a shared screen. */
export function takeTokenFromAddress(): string | undefined {
  // A base64 token has plus signs, which would be read as spaces.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return keepToken(token);
}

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
