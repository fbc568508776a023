import { type PlotOptions, plot } from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "react";

export const ACCENT = "var(--accent)";
export const WARN = "var(--warn)";
export const BAD = "var(--bad)";
export const MUTED = "var(--muted)";
export const SURFACE = "var(--surface)";
export const TIP = { fill: SURFACE, stroke: "var(--line-strong)", fontSize: 12, pathFilter: "none" };

interface ChartProps<T> {
  data: T;
  draw(data: T, width: number): PlotOptions;
  /** What the plot shows, for those who cannot see it. */
  label: string;
}

/** A plot that is redrawn when its data or its width changes. */
export function Chart<T>({ data, draw, label }: ChartProps<T>) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const measure = () => setWidth(element.clientWidth);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    const svg = plot({ width, ...draw(data, width) });
    // plots.css has Plot's styles once, themed, so that the page needs no inline ones.
    svg.querySelector("style")?.remove();
    frame.current?.replaceChildren(svg);
  }, [data, draw, width]);
  return <div className="chart" role="img" aria-label={label} ref={frame} />;
}
