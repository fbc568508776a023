// A backtest through the server's own route for it, which tells of its progress and can be stopped.
import { EventSourceParserStream } from "eventsource-parser/stream";
import { EtaError, errorFrom } from "../src/engine/error.js";
import type { BacktestReply } from "../src/types.js";
import type { Fields } from "./route.js";

export interface Progress {
  done: number;
  total: number;
}

interface ReplayOptions {
  token: string;
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export async function replay(args: Fields, { token, signal, onProgress }: ReplayOptions): Promise<BacktestReply> {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  try {
    const response = await fetch("api/backtest", { method: "POST", headers, body: JSON.stringify(args), signal });
    if (!response.ok || !response.body) throw errorFrom(await response.json());
    const events = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeThrough(new EventSourceParserStream())
      .getReader();
    for (let next = await events.read(); !next.done; next = await events.read()) {
      const data = JSON.parse(next.value.data);
      if (next.value.event === "reply") return data;
      if (next.value.event === "error") throw errorFrom(data);
      onProgress(data);
    }
  } catch (error) {
    if (error instanceof EtaError) throw error;
  }
  throw new EtaError("network", "The replay did not reach its end. Check that eta serve is running.");
}
