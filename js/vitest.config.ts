import { defineConfig } from "vitest/config";

// The packaging tests install from a registry and take minutes, so they have a mode of their own.
export default defineConfig(({ mode }) => ({
  cacheDir: "../node_modules/.vite",
  test: {
    include: [mode === "package" ? "test/package/*.test.ts" : "test/**/*.test.{ts,tsx}"],
    exclude: mode === "package" ? [] : ["test/package/**"],
    testTimeout: mode === "package" ? 600_000 : 60_000,
    hookTimeout: mode === "package" ? 600_000 : 180_000,
    expect: { poll: { timeout: 15_000 } },
    maxWorkers: 2,
  },
}));
