import { setText, span } from "./dom.js";

const CSS = `position:fixed;inset:auto;margin:0;box-sizing:border-box;width:max-content;max-width:min(22rem,100vw - 16px);
padding:.4rem .6rem;border:1px solid GrayText;border-radius:6px;font:400 .8125rem/1.4 system-ui,sans-serif;text-align:start;
white-space:pre-line;overflow-wrap:anywhere;color:var(--eta-tooltip-color,CanvasText);background:var(--eta-tooltip-background,Canvas)`;
const EDGE = 8;

export interface Tooltip {
  /** Rewrites and places the tooltip, if it is open. */
  refresh(): void;
  close(): void;
}

/** Shows words under the anchor on hover, focus or tap. As a popover, it is not clipped by a narrow sidebar. */
export function attachTooltip(anchor: HTMLElement, words: () => string): Tooltip {
  const tip = span("eta-chip-tooltip", CSS, "tooltip");
  tip.id = `eta-${Math.random().toString(36).slice(2)}`;
  tip.popover = "manual";
  let opened: AbortController | undefined;

  function refresh() {
    if (!opened) return;
    setText(tip, words());
    const { left, top, bottom } = anchor.getBoundingClientRect();
    const { offsetWidth, offsetHeight } = tip;
    tip.style.left = `${Math.max(EDGE, Math.min(left, document.documentElement.clientWidth - offsetWidth - EDGE))}px`;
    tip.style.top = `${bottom + offsetHeight > innerHeight ? top - offsetHeight : bottom}px`;
  }

  function close() {
    opened?.abort();
    opened = undefined;
    tip.remove();
    anchor.removeAttribute("aria-describedby");
  }

  function open() {
    if (opened) return;
    opened = new AbortController();
    const options = { signal: opened.signal, capture: true };
    addEventListener("keydown", (event) => event.key === "Escape" && close(), options);
    addEventListener("pointerdown", (event) => event.composedPath().includes(anchor) || close(), options);
    addEventListener("scroll", refresh, options);
    // Inside the anchor, so that the pointer can move onto it.
    anchor.append(tip);
    anchor.setAttribute("aria-describedby", tip.id);
    tip.showPopover?.();
    refresh();
  }

  anchor.tabIndex = 0;
  anchor.onpointerenter = anchor.onfocus = anchor.onclick = open;
  anchor.onblur = close;
  // A finger leaves as soon as it lifts.
  anchor.onpointerleave = (event) => event.pointerType === "touch" || anchor.matches(":focus-visible") || close();
  return { refresh, close };
}
