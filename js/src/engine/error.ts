/** A refusal or failure. `code` is one of the core's (docs/api.md) or the engine's own (docs/js.md). */
export class EtaError extends Error {
  override readonly name = "EtaError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
