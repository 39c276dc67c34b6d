// Shows the sentence that is being said.

import { useLayoutEffect } from "../lib/view.js";

const MARGIN_PX = 24;

/** Scrolls to an element or a range, unless the learner has gone more than a screen away from it. */
export function keepInView(shown, scroller) {
  const [{ top, bottom }, view] = [shown, scroller].map((each) => each.getBoundingClientRect());
  const beyond = Math.max(view.top - top, bottom + MARGIN_PX - view.bottom);
  if (beyond > 0 && beyond < view.height) scroller.scrollTop += top - view.top - view.height / 4;
}

/** Tints the range that `find` gives, if it gives one. No element changes, so neither does a selection. */
export function useSpokenRange(find, dependencies) {
  useLayoutEffect(() => {
    const range = find();
    if (!range) return;
    const scroller = range.startContainer.parentElement.closest(".pages, .turns");
    if (scroller) keepInView(range, scroller);
    CSS.highlights?.set("spoken", new Highlight(range));
    return () => CSS.highlights?.delete("spoken");
  }, dependencies);
}
