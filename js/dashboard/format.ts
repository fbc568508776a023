const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

/** A length in its two largest units, such as `1h 5m`. */
export function duration(seconds: number): string {
  if (seconds < 1) return seconds > 0 ? `${Math.round(seconds * 1000)}ms` : "0s";
  const grain = seconds >= 86400 ? 3600 : seconds >= 600 ? 60 : 1;
  let rest = Math.round(seconds / grain) * grain;
  const parts: string[] = [];
  for (const [unit, size] of UNITS) {
    if (rest >= size) parts.push(`${Math.floor(rest / size)}${unit}`);
    rest %= size;
  }
  return parts.join(" ");
}

/** Only a share that is exactly none or all is shown as 0% or 100%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(share * 100)}%`;
}

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function shorten(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, Math.max(length - 1, 0)).join("")}…` : text;
}

export function matches(filter: string, ...texts: string[]): boolean {
  const wanted = filter.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}
