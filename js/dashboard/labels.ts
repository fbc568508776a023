// The core names arguments, where a page has fields.
import { messageOf } from "../src/engine/error.js";
import type { Answer, ErrorReply } from "../src/types.js";

/** A form's label for each argument that it has a field for. */
export type Labels = Readonly<Record<string, string>>;

const quoted = (labels: Labels, argument = "") =>
  Object.hasOwn(labels, argument) ? `“${labels[argument]}”` : undefined;

/** An error's message, with the form's label for each argument that it names. */
export function errorWords(error: unknown, labels: Labels): string {
  const { parts } = Object(error) as Pick<ErrorReply, "parts">;
  if (!parts) return messageOf(error);
  return parts.map(({ text, argument }) => (argument && quoted(labels, text)) || text).join("");
}

/** Notes, each of which points to the field that acts on it. */
export function noteWords(
  { notes, note_arguments }: Pick<Answer, "notes" | "note_arguments">,
  labels: Labels,
): string[] {
  return notes.map((note, i) => {
    const field = quoted(labels, note_arguments?.[i]);
    return field ? `${note} See ${field}.` : note;
  });
}

/** An answer that points to the fields that would give it a time, or act on its notes. */
export function withFields(answer: Answer, labels: Labels): Answer {
  const needed = (answer.needs ?? []).flatMap((argument) => quoted(labels, argument) ?? []);
  const advice = needed.length > 0 ? ` Fill in ${needed.join(" or ")}.` : "";
  return { ...answer, answer: answer.answer + advice, notes: noteWords(answer, labels) };
}
