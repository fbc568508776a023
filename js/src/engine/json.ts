import type { ErrorReply } from "../types.js";
import { EtaError, messageOf } from "./error.js";

/** JSON would turn NaN and an invalid Date into null, which the core reads as "not given". */
function refuseLoss(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const given = this[key];
  const lost = (typeof given === "number" || given instanceof Date) && !Number.isFinite(Number(given));
  if (lost) throw new Error(`${key} is ${given}; give a real value or leave it out`);
  return value;
}

export function encode(message: unknown): string {
  try {
    const text = JSON.stringify(message);
    return text.includes("null") ? JSON.stringify(message, refuseLoss) : text;
  } catch (cause) {
    throw new EtaError("invalid_argument", messageOf(cause), { cause });
  }
}

export function isErrorReply(reply: unknown): reply is ErrorReply {
  return typeof reply === "object" && reply !== null && "error" in reply && "code" in reply;
}
