import { messageOf } from "../src/engine/error.js";
import type { EstimateArgs } from "../src/types.js";

/** Tells JSON, even if broken, from a first name such as "[chromium] login". */
const JSON_OPENING = /^(\[\s*)?\{\s*(["'}]|$)|^\[\s*(["'\]]|$)/;

/** Reads a list of items: names one a line, a JSON list, or JSON objects one a line. The core checks each item. */
export function itemsOf(typed: string): EstimateArgs["items"] {
  const text = typed.trim();
  if (text === "") return undefined;
  const lines = text.split(/\s*[\r\n]\s*/);
  if (!JSON_OPENING.test(text)) {
    const row = lines.find((line) => line.includes("\t"));
    if (row) throw new Error(`The list has several columns, as in “${row}”. Keep only the names, one a line.`);
    return lines;
  }
  const objectEachLine = lines.every((line) => line.startsWith("{") && line.endsWith("}"));
  try {
    return [JSON.parse(objectEachLine ? `[${lines.join()}]` : text)].flat();
  } catch (error) {
    throw new Error(`The list is broken JSON (${messageOf(error)}). Mend it, or give only names, one a line.`);
  }
}
