import { Choice } from "./parts.js";
import type { Binding } from "./route.js";

export const RETRY_LABEL = "Failed items";

/** The core's spellings of true and false, any of which an address may hold. */
const YES = ["true", "1", "yes", "on"];
const NO = ["false", "0", "no", "off"];

export function RetryField({ value, ...select }: Binding) {
  const word = value.trim().toLowerCase();
  const chosen = YES.includes(word) ? "" : NO.includes(word) ? "false" : value;
  return (
    <Choice label={RETRY_LABEL} choices={{ "": "Run again", false: "Count as done" }} value={chosen} {...select} />
  );
}
