import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { expect, test } from "vitest";
import { RangeAnswer, type RangeAnswerProps } from "../../src/react/index.js";

const render = (answer: RangeAnswerProps["answer"]) => renderToString(createElement(RangeAnswer, { answer }));

test("the element can be imported where there is no DOM", async () => {
  expect(globalThis.HTMLElement).toBeUndefined();
  expect((await import("../../src/element/index.js")).EtaChipElement).toBeTypeOf("function");
});

test.each([
  ["ok", "Forecast"],
  ["done", "Done"],
  ["blocked_on_person", "Waiting on a person"],
  ["unbounded", "No honest ETA"],
  ["no_data", "No history yet"],
] as const)("an answer with status %s and no range has a title, its words as text, and no bar", (status, title) => {
  const html = render({ status, answer: "<b>words</b>", likely_seconds: null, worst_seconds: null });
  expect(html).toContain(`>${title}<`);
  expect(html).toContain("&lt;b&gt;words");
  expect(html).not.toContain("likely");
});

test("a range is drawn to scale, and codes choose what is a warning", () => {
  const html = render({
    status: "ok",
    answer: "Soon.",
    confidence: "low",
    likely_seconds: 60,
    worst_seconds: 240,
    biggest_risk: "Runs fail.",
    risk_code: "failures",
    notes: ["Retries count.", "The runs are old."],
    note_codes: ["retries_counted", "old_history"],
  });
  expect(html).toContain("low confidence");
  expect(html).toContain("width:25%");
  expect(html).toMatch(/data-risk="failures"[^>]*--eta-warning/);
  expect(html).toMatch(/data-note="old_history"[^>]*--eta-warning/);
  expect(html).toMatch(/data-note="retries_counted"[^>]*--eta-muted/);
});

test.each([
  ["simulation", "failures", 240, true],
  ["simulation", "slow_runs", 240, false],
  ["simulation", "failures", null, false],
  ["formula", "slow_runs", 240, true],
] as const)("by %s, the risk %s with a worst case of %s has a line: %s", (method, risk_code, worst_seconds, shown) => {
  const html = render({ status: "ok", answer: "Soon.", biggest_risk: "A risk.", method, risk_code, worst_seconds });
  expect(html.includes("A risk.")).toBe(shown);
});
