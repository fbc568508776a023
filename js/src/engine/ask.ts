import type { LiveEvent, ModelAsk } from "../types.js";
import { messageOf } from "./error.js";

/** Posts a JSON body to the decision model (docs/agents.md), usually through the app's own server. */
export type Ask = (body: string, signal: AbortSignal) => Promise<Response>;

const patienceMs = 30_000;

/** Carries out an `ask` effect, and words whatever came of it as the event that the core waits for. */
export async function askModel(ask: Ask, { body, ...question }: ModelAsk): Promise<LiveEvent> {
  const signal = AbortSignal.timeout(patienceMs);
  try {
    const response = await ask(body, signal);
    return { type: "model", ...question, status: response.status, body: await response.text() };
  } catch (error) {
    return { type: "model", ...question, failure: signal.aborted ? "timeout" : "network", body: messageOf(error) };
  }
}
