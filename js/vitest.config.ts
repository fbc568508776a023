import { defineConfig } from "vitest/config";

const inFirefoxToo = ["test/engine/browser.test.ts", "test/kit/{chips,connection,example}.test.ts"];

// The packaging tests install from a registry and take minutes, so they have a mode of their own.
export default defineConfig(({ mode }) => ({
  cacheDir: "../node_modules/.vite",
  test: {
    testTimeout: mode === "package" ? 600_000 : 60_000,
    hookTimeout: mode === "package" ? 600_000 : 180_000,
    expect: { poll: { timeout: 15_000 } },
    maxWorkers: 2,
    projects:
      mode === "package"
        ? [{ extends: true, test: { name: "package", include: ["test/package/*.test.ts"] } }]
        : [
            {
              extends: true,
              test: { name: "main", include: ["test/**/*.test.{ts,tsx}"], exclude: ["test/package/**"] },
            },
            { extends: true, test: { name: "firefox", include: inFirefoxToo, env: { TEST_BROWSER: "firefox" } } },
          ],
  },
}));
