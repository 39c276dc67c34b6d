// A PDF as one scrolling column. Every page has its room, but only those near the view are drawn.

import { url } from "../lib/api.js";
import { useEvent, useLoad, useWidth } from "../lib/hooks.js";
import {
  html,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "../lib/view.js";
import { Failure, Loaded, Loading } from "../ui/notices.js";
import { openPdf, proportionOf } from "./pdf-document.js";
import { PdfPage } from "./pdf-page.js";
import { READING_LINE } from "./place.js";
import { beginningOn } from "./sections.js";

const GAP_PX = 16;
const WIDEST_PX = 900;

async function open(book, signal, onTrouble) {
  try {
    const pdf = await openPdf(url(`/books/${book.id}/file`), signal, onTrouble);
    // The first page is often a cover of another shape.
    return { pdf, usualProportion: proportionOf(await pdf.getPage(Math.ceil(pdf.numPages / 2))) };
  } catch (cause) {
    throw new Error(`The PDF cannot be shown, but “Show as text” may work. ${cause.message}`, { cause });
  }
}

export function PdfView({ book, place, kept, spoken, zoom }) {
  const closing = useMemo(() => new AbortController(), []);
  useEffect(() => () => closing.abort(), []);
  const [trouble, setTrouble] = useState(null);
  const opened = useLoad(() => open(book, closing.signal, setTrouble), []);
  const scroller = useRef();
  const width = Math.round(Math.min(useWidth(scroller), WIDEST_PX) * zoom);
  const column = (file) =>
    html`<${Column} ...${file} book=${book} place=${place} kept=${kept} spoken=${spoken} width=${width}
      scroller=${scroller.current} />`;
  return html`<div class="pages-trouble"><${Failure} error=${trouble} /></div>
  <div ref=${scroller} class="pages" role="group" aria-label="Pages" tabindex="0">
    <${Loaded} from=${opened} placeholder=${html`<${Loading} label="Opening the book" />`}>
      ${(file) => width > 0 && column(file)}
    <//>
  </div>`;
}

function Column({ pdf, usualProportion, book, place, kept, spoken, width, scroller }) {
  const [proportions, setProportions] = useState({});
  const proportionAt = (page) => proportions[page] ?? usualProportion;
  // tops[n] is where page n + 1 begins, and the last is where the column ends.
  const tops = useMemo(() => {
    const tops = [GAP_PX];
    for (let page = 1; page <= book.pages; page++) {
      tops.push(tops.at(-1) + Math.round(width * proportionAt(page)) + GAP_PX);
    }
    return tops;
  }, [width, proportions]);
  const pageAt = (y) => Math.min(Math.max(tops.findLastIndex((top) => top <= y) + 1, 1), book.pages);
  const heightOf = (page) => tops[page] - tops[page - 1];

  // The view is held by a point of a page, so that it stays put when pages change size.
  const anchor = useRef({ page: place.page, share: 0, scrollTop: 0 });
  const [[first, last], setDrawn] = useState([place.page, place.page]);

  function drawNearView() {
    const { scrollTop, clientHeight } = scroller;
    const near = [pageAt(scrollTop - clientHeight / 2), pageAt(scrollTop + 2 * clientHeight)];
    setDrawn((drawn) => (String(drawn) === String(near) ? drawn : near));
  }
  function scrollTo(page, share) {
    scroller.scrollTop = tops[page - 1] - GAP_PX + share * heightOf(page);
    anchor.current = { page, share, scrollTop: scroller.scrollTop };
    drawNearView();
  }
  function followScroll() {
    const { scrollTop, clientHeight, scrollHeight } = scroller;
    if (scrollTop === anchor.current.scrollTop) return;
    const page = pageAt(scrollTop + GAP_PX);
    anchor.current = { page, share: (scrollTop + GAP_PX - tops[page - 1]) / heightOf(page), scrollTop };
    const atEnd = scrollTop + clientHeight >= scrollHeight - 1;
    report(atEnd ? tops.at(-1) : scrollTop + readingLineOn(page));
    drawNearView();
  }
  const readingLineOn = (page) => READING_LINE * Math.min(scroller.clientHeight, heightOf(page));
  function report(y) {
    const page = pageAt(y);
    const passed = beginningOn(book.outline, page).findLast(
      ({ top }) => tops[page - 1] + top * heightOf(page) <= y,
    );
    place.scrolledTo(page, passed?.start);
  }
  function goTo({ page, section, end, share }) {
    scrollTo(page, share ?? (section?.start ? section.top : 0));
    if (!(section || end || share)) report(tops[page - 1] + readingLineOn(page));
  }
  useImperativeHandle(
    place.shareAbove,
    () => (page) => (scroller.scrollTop + GAP_PX - tops[page - 1]) / heightOf(page),
  );
  // A page is drawn afresh whenever it comes back into view, but its quote must pull the view only once.
  const revealed = useRef(null);
  function reveal(page, { x, y }) {
    if (revealed.current === place.target) return;
    revealed.current = place.target;
    scrollTo(page, Math.max(y - (READING_LINE * scroller.clientHeight) / heightOf(page), 0));
    scroller.scrollLeft = x * width - GAP_PX;
  }
  function measured(page, proportion) {
    if (proportion !== proportionAt(page)) setProportions((known) => ({ ...known, [page]: proportion }));
  }

  useLayoutEffect(() => scrollTo(anchor.current.page, anchor.current.share), [tops]);
  useLayoutEffect(() => goTo(place.target), [place.target]);
  useEvent(scroller, "scroll", followScroll);
  useEvent(window, "resize", drawNearView);

  const drawn = Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
  return html`<div class="column" style=${{ width: `${width}px`, height: `${tops.at(-1)}px` }}>
    ${drawn.map(
      (page) => html`<${PdfPage} key=${page} pdf=${pdf} book=${book} page=${page} width=${width}
        kept=${kept.filter((span) => span.page === page)} spoken=${spoken?.page === page ? spoken : null}
        style=${{ top: `${tops[page - 1]}px`, height: `${heightOf(page) - GAP_PX}px` }}
        target=${place.target.page === page ? place.target : null} onQuote=${(where) => reveal(page, where)}
        onProportion=${(proportion) => measured(page, proportion)} />`,
    )}
  </div>`;
}
