// The core's messages name arguments and flags, where a page has fields.
import type { Answer } from "../src/types.js";

export function withLabels(message: string, fields: { name: string; label: string }[]): string {
  return message.replace(/--[a-z-]+|\b[a-z]+_[a-z_]+/g, (word) => {
    const field = fields.find(({ name }) => name === word.replace("--", "").replaceAll("-", "_"));
    return field ? `“${field.label}”` : word;
  });
}

/** `unless` says which field turns retries off. */
export function withRetryNote(answer: Answer, unless: string): Answer {
  const notes = answer.notes.map((note, i) =>
    answer.note_codes[i] === "retries_counted" ? `Failed runs are run again, unless ${unless}.` : note,
  );
  return { ...answer, notes };
}
