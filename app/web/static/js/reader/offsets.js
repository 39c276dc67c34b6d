// Between what a viewer shows and offsets into the page's stored text, which count code points.
//
// In the text view, each run has its span as `data-from` and `data-to`. One that is `data-whole`, such as a formula or a
// picture, looks nothing like its text, so it is taken whole or not at all.

// A printed line is known by its first letters, since its end may be hyphenated.
const OPENING_CHARS = 20;
// Further on, the same letters are more likely a chance repeat than the next line.
const NEXT_LINE_WITHIN_CHARS = 400;
// A viewer leaves this much of the line above a heading that it goes to.
const ABOVE_HEADING_PX = 16;

const spanOfRun = ({ dataset }) => ({ start: Number(dataset.from), end: Number(dataset.to) });

/** The `start` and `end` of what a range holds of the page, or null if it holds none of it. */
export function spanOf(range, article) {
  const spans = [...article.querySelectorAll("[data-from]")].flatMap((run) => {
    if (!range.intersectsNode(run)) return [];
    const { start, end } = spanOfRun(run);
    const inside = (node) => run.contains(node) && !("whole" in run.dataset);
    function offsetOf(node, offset) {
      const lead = new Range();
      lead.setStart(run, 0);
      lead.setEnd(node, offset);
      return start + [...String(lead)].length;
    }
    return {
      start: inside(range.startContainer) ? offsetOf(range.startContainer, range.startOffset) : start,
      end: inside(range.endContainer) ? offsetOf(range.endContainer, range.endOffset) : end,
    };
  });
  const held = spans.filter(({ start, end }) => start < end);
  return held.length ? { start: held[0].start, end: held.at(-1).end } : null;
}

/** The range that shows a span of the page, or null if none of it is shown. */
export function rangeOf({ start, end }, page) {
  const runs = [...page.querySelectorAll("[data-from]")].filter(
    (run) => spanOfRun(run).start < end && start < spanOfRun(run).end,
  );
  if (!runs.length) return null;
  const range = new Range();
  range.setStart(...pointIn(runs[0], start, 0));
  range.setEnd(...pointIn(runs.at(-1), end, runs.at(-1).childNodes.length));
  return range;
}

/** In a run that is whole, the point is at its `edge`. */
function pointIn(run, offset, edge) {
  if ("whole" in run.dataset) return [run, edge];
  const lead = [...run.textContent].slice(0, Math.max(offset - spanOfRun(run).start, 0));
  return [run.firstChild, lead.join("").length];
}

/** The offset of the first words of a page that have not scrolled off the top. `text` is the page's stored text. */
export function firstOnScreen(page, text) {
  const { top } = document.querySelector(".pages").getBoundingClientRect();
  let reached = 0;
  for (const run of document.querySelectorAll(`[data-page="${page}"] :is([data-from], .text-layer span)`)) {
    const isOnScreen = run.getBoundingClientRect().bottom > top + ABOVE_HEADING_PX;
    if ("from" in run.dataset) {
      if (isOnScreen) return spanOfRun(run).start;
      continue;
    }
    const opening = run.textContent.trim().slice(0, OPENING_CHARS);
    const at = opening.length > 2 ? text.indexOf(opening, reached) : -1;
    if (at < 0 || at > reached + NEXT_LINE_WITHIN_CHARS) continue;
    if (isOnScreen) return reached && [...text.slice(0, at)].length;
    reached = at + opening.length;
  }
  return [...text.slice(0, reached)].length;
}
