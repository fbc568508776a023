import type { Run, RunInput, Tags } from "../types.js";
import { EtaError } from "./error.js";

/** Unix seconds end here, in the year 9999; a larger number is surely milliseconds. */
const lastSecond = 253_402_300_799;
const zoned = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/i;

// The core's limits. A store works without an engine, so it cannot ask; a test holds the two together.
const maxLaneCharacters = 120;
const maxTags = 32;
const maxTagBytes = 16 << 10;

/** In any case of letters, as the core reads them. */
const knownField = /^(lane|started_at|duration_seconds|success|ok|guess_seconds|id|source|item|tags|batch)$/i;

/** Trims what the core takes for white space, which is not quite what `trim` does. */
export const trimmed = (text: string): string => text.replace(/^\p{White_Space}+|\p{White_Space}+$/gu, "");

/** The name that the core asks for a lane by. */
export function laneName(lane: string): string {
  const name = trimmed(lane);
  return name.length <= maxLaneCharacters ? name : trimmed([...name].slice(0, maxLaneCharacters).join(""));
}

const isName = (name: unknown): boolean => name == null || typeof name === "string" || Number.isFinite(name);

/** An app written before runs had tags may keep labels of its own under that name. The core passes over them. */
const areLabels = (tags: unknown): boolean => typeof tags !== "object" || Array.isArray(tags);

function areTags(tags: Tags): boolean {
  if (Object.prototype.toString.call(tags) !== "[object Object]") return false;
  const values = Object.values(tags);
  if (values.length > maxTags || !values.every((value) => isName(value) || typeof value === "boolean")) return false;
  // The core writes these as six bytes each, and a boolean in quotes.
  const written = JSON.stringify(tags, (_, value) => (typeof value === "boolean" ? `${value}` : value));
  return new TextEncoder().encode(written.replace(/[<>&\u2028\u2029]/g, "\\u0000")).length <= maxTagBytes;
}

/** Copies the fields that a later core may know, as far as JSON can carry them to it. */
function otherFields(run: object): object {
  const kept: [string, unknown][] = [];
  for (const [key, value] of Object.entries(run)) {
    if (knownField.test(key)) continue;
    try {
      kept.push([key, JSON.parse(JSON.stringify(value))]);
    } catch {
      // A function, a BigInt or a circle is the app's own.
    }
  }
  return Object.fromEntries(kept);
}

/** A bad run is refused on the way in, since once stored it would spoil every answer about its lane. */
export function storedRun(run: RunInput & { ok?: boolean }, index: number): Run {
  const refuse = (need: string) => new EtaError("invalid_argument", `Run ${index + 1} needs ${need}. None was added.`);
  const {
    lane,
    started_at: start,
    duration_seconds: length,
    guess_seconds: guess,
    id,
    source,
    item,
    tags,
    batch,
  } = run;
  const success = run.success ?? run.ok ?? true;
  const started = typeof start === "string" && zoned.test(start) ? Date.parse(start) / 1000 : start;
  if (typeof lane !== "string" || !laneName(lane)) throw refuse("a lane");
  if (typeof started !== "number" || !(started >= 0 && started <= lastSecond)) {
    throw refuse("started_at in Unix seconds, or as text such as 2027-01-05T09:00:00Z");
  }
  if (!Number.isFinite(length) || length < 0) throw refuse("duration_seconds as a number, 0 or more");
  if (typeof success !== "boolean") throw refuse("success as true or false");
  if (guess != null && !Number.isFinite(guess)) throw refuse("guess_seconds as a number");
  if (!isName(id)) throw refuse("id as text");
  if (!isName(item)) throw refuse("item as text");
  if (!isName(batch)) throw refuse("batch as text");
  if (tags != null && !areLabels(tags) && !areTags(tags)) {
    throw refuse(`tags as an object of at most ${maxTags} texts or numbers, within ${maxTagBytes >> 10} kB`);
  }
  return {
    ...otherFields(run),
    lane: laneName(lane),
    started_at: started,
    duration_seconds: length,
    success,
    ...(guess && { guess_seconds: guess }),
    ...(id != null && id !== "" && { id: String(id) }),
    ...(source && { source: String(source) }),
    ...(item != null && { item: trimmed(String(item)) }),
    ...(tags && !areLabels(tags) && { tags: { ...tags } }),
    ...(batch != null && { batch: trimmed(String(batch)) }),
  };
}
