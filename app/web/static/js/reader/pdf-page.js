import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { keepInView } from "../listening/following.js";
import { Failure } from "../ui/notices.js";
import { FoundBoxes } from "./find-marks.js";
import { drawPage, proportionOf } from "./pdf-document.js";

const box = ({ x, y, width, height }) => ({
  left: `${100 * x}%`,
  top: `${100 * y}%`,
  width: `${100 * width}%`,
  height: `${100 * height}%`,
});

/** If `target` is a citation, its quote is highlighted, and `onQuote` is told where it begins. `kept` are the
 * spans of the learner's own highlights, and `spoken` is the one that is being read aloud. */
export function PdfPage({ pdf, book, page, width, style, target, kept, spoken, onProportion, onQuote }) {
  const drawing = useRef();
  const [error, setError] = useState(null);
  useLayoutEffect(() => {
    const stale = new AbortController();
    async function draw() {
      const loaded = await pdf.getPage(page);
      stale.signal.addEventListener("abort", () => loaded.cleanup());
      onProportion(proportionOf(loaded));
      const layers = await drawPage(loaded, width, stale.signal);
      drawing.current.replaceChildren(...layers);
      setError(null);
    }
    draw().catch(
      (cause) => stale.signal.aborted || setError(new Error(`This page cannot be drawn. ${cause.message}`)),
    );
    return () => stale.abort();
  }, [width]);

  const { start, end } = target ?? {};
  const locate = async ({ start, end }) =>
    (await api.get(`/books/${book.id}/pages/${page}/highlight`, { start, end })).rectangles;
  const highlight = useLoad(async () => (end ? locate(target) : []), [start, end]);
  const own = useLoad(() => Promise.all(kept.map(locate)), [kept]);
  useEffect(() => {
    if (highlight.value?.length) onQuote(highlight.value[0]);
  }, [highlight.value, target]);

  const said = useLoad(async () => (spoken ? locate(spoken) : []), [spoken]);
  useLayoutEffect(() => {
    const line = drawing.current.parentElement.querySelector(".spoken");
    if (line) keepInView(line, line.closest(".pages"));
  }, [said.value]);

  const label = `Page ${book.labels[page - 1]}`;
  return html`<div class="sheet" role="group" aria-label=${label} data-page=${page} style=${style}>
    <div ref=${drawing} lang=${book.language} />
    ${own.value?.flat().map((rectangle) => html`<div class="highlight kept" style=${box(rectangle)} />`)}
    ${highlight.value?.map((rectangle) => html`<div class="highlight" style=${box(rectangle)} />`)}
    <${FoundBoxes} page=${page} styleOf=${box} />
    ${said.value?.map((rectangle) => html`<div class="highlight spoken" style=${box(rectangle)} />`)}
    <${Failure} error=${error ?? highlight.error} onRetry=${!error && highlight.reload} />
  </div>`;
}
