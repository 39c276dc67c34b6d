// The marks that find leaves on a page.

import { html, useContext, useEffect, useRef } from "../lib/view.js";
import { Failure } from "../ui/notices.js";
import { Finding, useMatches } from "./find.js";
import { READING_LINE } from "./place.js";

// A match this near an edge of the view is as good as out of it.
const MARGIN_PX = 32;
// A page is drawn afresh whenever it comes back into a view, but its match must pull that view only once.
const revealedIn = new WeakMap();

/** Over a PDF's page. `styleOf` places a rectangle. */
export function FoundBoxes({ page, styleOf }) {
  const { matches, error, reload } = useMatches(page);
  const boxes = matches.flatMap(({ rectangles, isCurrent }) =>
    rectangles.map(
      (rectangle) =>
        html`<${Found} tag="div" class="highlight" isCurrent=${isCurrent} style=${styleOf(rectangle)} />`,
    ),
  );
  return html`${boxes}<${Failure} error=${error} onRetry=${reload} />`;
}

/** A match, or a part of one. The first part of the current one brings itself into view. */
export function Found({ tag = "mark", class: extra = "", isCurrent, style, children }) {
  const { current } = useContext(Finding);
  const element = useRef();
  // After the viewer's own layout effects, which go to the top of a page that has been turned to.
  useEffect(() => {
    const view = element.current.closest(".pages");
    if (!isCurrent || revealedIn.get(view) === current) return;
    revealedIn.set(view, current);
    reveal(element.current, view);
  }, [isCurrent && current]);
  return html`<${tag} ref=${element} class="found ${isCurrent ? "current" : ""} ${extra}" style=${style}>${children}<//>`;
}

/** Not by `scrollIntoView`, which on a phone may move the whole page too. A table or a listing scrolls sideways. */
function reveal(element, view) {
  for (const scroller of [element.closest(".table, pre"), view].filter(Boolean)) {
    const [own, frame] = [element, scroller].map((each) => each.getBoundingClientRect());
    if (own.left < frame.left || own.right > frame.right)
      scroller.scrollLeft += own.left - frame.left - MARGIN_PX;
    if (scroller === view && (own.top < frame.top + MARGIN_PX || own.bottom > frame.bottom - MARGIN_PX))
      view.scrollTop += own.top - frame.top - READING_LINE * frame.height;
  }
}
