/** Styles go through the CSSOM, which a Content-Security-Policy allows, and need no stylesheet. */
export function span(className: string, css: string, role?: string): HTMLSpanElement {
  const element = document.createElement("span");
  element.className = className;
  element.style.cssText = css;
  if (role) element.setAttribute("role", role);
  return element;
}

/** Writing equal text again would repaint it, and a screen reader would repeat it. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}
