import { lostConnection, type RunSource, readRun, watchRun } from "../headless/watch.js";
import { batchWords, countWords, lostWords, OUT_OF_TOUCH, stateWords, tooltipWords } from "../pure/words.js";
import type { BatchView } from "../types.js";
import { setText, span } from "./dom.js";
import { BACKGROUND, MUTED, WARNING } from "./theme.js";
import { attachTooltip } from "./tooltip.js";

const PILL = `display:inline-flex;gap:.35em;padding:.1em .6em;border:1px solid transparent;white-space:nowrap;cursor:default;
border-radius:var(--eta-radius,1em);font-size:var(--eta-font-size,.875em);font-variant-numeric:tabular-nums`;
// Fixed, since an absolute box can escape a scrolling list and stretch the page.
const UNSEEN = "position:fixed;width:1px;height:1px;overflow:hidden;clip-path:inset(50%);user-select:none";
const PLAIN = "var(--eta-color,currentColor)";
const COLORS = { live: PLAIN, due: PLAIN, over: WARNING, paused: MUTED, elapsed: MUTED, lost: MUTED };
const BORDERS: Partial<Record<Face["state"], string>> = { paused: "1px dashed", lost: "1px dotted" };

/** What a chip shows. */
interface Face {
  state: keyof typeof COLORS;
  text: string;
  tooltip: string;
  announcement: string;
  batch?: BatchView | undefined;
  hasProblem?: boolean;
}

function faceOf(source: RunSource): Face | undefined {
  const reading = readRun(source);
  const name = reading?.view.label ? `${reading.view.label}: ` : "";
  // Even with no view: nobody knows whether the run is running.
  const lost = lostConnection(source);
  if (lost) {
    return { state: "lost", text: OUT_OF_TOUCH, tooltip: lostWords(lost.message), announcement: `${name}Out of touch` };
  }
  if (!reading) return undefined;
  const { state, text, view } = reading;
  return {
    state,
    text,
    tooltip: tooltipWords(view, reading),
    announcement: name + stateWords(view, reading),
    batch: view.batch,
    hasProblem: Boolean(view.problem),
  };
}

export interface Chip {
  /** Follows a run, in place of any before it. */
  show(source: RunSource): void;
  remove(): void;
}

/** Draws a chip inside the host. The React component and the custom element are both this. */
export function createChip(host: HTMLElement): Chip {
  const pill = span("eta-chip", PILL, "timer");
  const text = span("eta-chip-text", "");
  const mark = span("eta-chip-problem", `color:${MUTED}`, "img");
  const count = span("eta-chip-count", "", "img");
  // A timer is silent, so changes of state are announced from here.
  const status = span("eta-chip-status", UNSEEN, "status");
  mark.textContent = "\u26a0\ufe0e";
  mark.setAttribute("aria-label", "Estimate problem");
  pill.append(text);

  let source: RunSource = {};
  let unwatch: (() => void) | undefined;
  const tooltip = attachTooltip(pill, () => faceOf(source)?.tooltip ?? "");

  function drawCount(batch: BatchView | undefined) {
    if (!batch) return count.remove();
    setText(count, `${countWords(batch)}${batch.failed > 0 ? ` (${batch.failed} failed)` : ""} \u00b7`);
    count.setAttribute("aria-label", batchWords(batch));
    if (!count.parentNode) text.before(count);
  }

  function draw() {
    const face = faceOf(source);
    if (!face) {
      tooltip.close();
      pill.remove();
      status.remove();
      return;
    }
    const { state } = face;
    if (pill.dataset.state !== state) {
      pill.dataset.state = state;
      pill.style.color = COLORS[state];
      pill.style.background = COLORS[state] === MUTED ? "none" : BACKGROUND;
      pill.style.border = BORDERS[state] ?? "1px solid transparent";
    }
    setText(text, face.text);
    setText(status, face.announcement);
    drawCount(face.batch);
    if (!face.hasProblem) mark.remove();
    else if (!mark.parentNode) text.after(mark);
    if (!pill.parentNode) host.append(pill, status);
    tooltip.refresh();
  }

  function show(next: RunSource) {
    unwatch?.();
    source = next;
    unwatch = watchRun(source, draw);
    draw();
  }

  return { show, remove: () => show({}) };
}
