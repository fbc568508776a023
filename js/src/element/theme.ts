// Defaults are mixed from the page's own text colour, so they suit a light or a dark page however it is themed.
export const MUTED = "var(--eta-muted,color-mix(in srgb,currentColor 72%,transparent))";
export const WARNING = "var(--eta-warning,color-mix(in srgb,#e06c00 64%,currentColor))";
export const ACCENT = "var(--eta-accent,color-mix(in srgb,#2f7bf5 72%,currentColor))";
export const BACKGROUND = "var(--eta-background,color-mix(in srgb,currentColor 9%,transparent))";
