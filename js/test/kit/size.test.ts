import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { bundle } from "../browser.js";

test("the element chip with its store is at most 5 kB gzipped, with no wasm in it", async () => {
  const source = `import "eta-kit/element"; export { createRunEstimates } from "eta-kit/headless";`;
  const code = await bundle({ source }, { minify: true });
  expect(code).toContain("customElements.define");
  expect(code).not.toMatch(/wasm|WebAssembly/i);
  expect(gzipSync(code).length).toBeLessThanOrEqual(5000);
});
