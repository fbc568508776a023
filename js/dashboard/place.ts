// Where the reader was in each entry of the tab's history, so that Back returns there.

export interface Place {
  scrollY: number;
  /** How far each list had been opened, by its name. */
  shown: Map<string, number>;
}

const places = new Map<number, Place>();

/** The place of the history's current entry. */
export function currentPlace(): Place {
  if (typeof history.state !== "number") history.replaceState(Math.random(), "");
  const place = places.get(history.state) ?? { scrollY: 0, shown: new Map() };
  places.set(history.state, place);
  return place;
}

/** Scrolls to the current entry's place, and follows the reader from there until the returned function is called. */
export function resumePlace(): () => void {
  const place = currentPlace();
  // The browser would scroll before the view is drawn.
  history.scrollRestoration = "manual";
  scrollTo(0, place.scrollY);
  const note = () => {
    place.scrollY = scrollY;
  };
  addEventListener("scroll", note);
  return () => removeEventListener("scroll", note);
}
