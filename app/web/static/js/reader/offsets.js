// Between what the text view shows and offsets into the page's stored text, which count code points.
//
// Each run of the page has its span as `data-from` and `data-to`. One that is `data-whole`, such as a formula or a
// picture, looks nothing like its text, so it is taken whole or not at all.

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
