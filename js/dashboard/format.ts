export { countOf as count, formatDuration as duration, formatPercent as percent } from "../src/pure/format.js";

export function shorten(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, Math.max(length - 1, 0)).join("")}…` : text;
}

export function matches(filter: string, ...texts: string[]): boolean {
  const wanted = filter.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}
