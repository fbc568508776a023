import type { ErrorReply, MessagePart } from "../types.js";

/** A refusal or failure. `code` is one of the core's (docs/reference.md) or the engine's own (docs/javascript.md). */
export class EtaError extends Error {
  override readonly name = "EtaError";
  readonly code: string;
  /** The message in pieces, where it names arguments, so that a page can put its own labels in their place. */
  parts?: MessagePart[] | undefined;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function errorFrom({ code, error, parts }: ErrorReply): EtaError {
  return Object.assign(new EtaError(code, error), { parts });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
