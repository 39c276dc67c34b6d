// One page of the stored text, which is what citations quote.

import { api, url } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useEffect, useImperativeHandle, useLayoutEffect, useRef } from "../lib/view.js";
import { useSpokenRange } from "../listening/following.js";
import { Icon } from "../ui/icon.js";
import { Failure, Loaded } from "../ui/notices.js";
import { useMatches } from "./find.js";
import { rangeOf } from "./offsets.js";
import { PageText } from "./page-text.js";
import { READING_LINE } from "./place.js";
import { beginningOn } from "./sections.js";

const ABOVE_HEADING_PX = 16;
const TURNS = { ArrowLeft: -1, ArrowRight: 1 };

export function TextView({ book, place, kept, spoken, zoom }) {
  const { page, target, turnTo, scrolledTo } = place;
  const loaded = useLoad(() => api.get(`/books/${book.id}/pages/${page}`), [page]);
  const found = useMatches(page);
  const scroller = useRef();
  const blocks = () => [...scroller.current.querySelectorAll("[data-start]")];
  const depthOf = (element) =>
    element.getBoundingClientRect().top - scroller.current.getBoundingClientRect().top;
  // Where the view was sent. Until the learner scrolls from there, they are at the target.
  const sentTo = useRef(0);
  useLayoutEffect(() => {
    // Not by `scrollIntoView`, which on a phone may move the whole page too.
    const view = scroller.current;
    view.scrollTop = 0;
    const quote = view.querySelector("mark:not(.kept, .found)");
    const start = target.section?.start;
    const heading = start > 0 && blocks().findLast((block) => block.dataset.start <= start);
    if ("share" in target) view.scrollTop = target.share * view.scrollHeight;
    else if (quote) view.scrollTop = depthOf(quote) - view.clientHeight / 4;
    else if (heading) view.scrollTop = depthOf(heading) - ABOVE_HEADING_PX;
    else if (!target.section && loaded.value) report(READING_LINE * view.clientHeight);
    sentTo.current = view.scrollTop;
  }, [loaded.value, target]);
  // A screen reader goes on from the focus, which so belongs at the quote or the heading.
  useEffect(() => {
    if (!target.takesFocus || "share" in target || document.activeElement !== scroller.current) return;
    const start = target.start ?? target.section?.start ?? 0;
    blocks()
      .findLast((block) => block.dataset.start <= start)
      ?.focus({ preventScroll: true });
  }, [loaded.value, target]);
  useImperativeHandle(
    place.shareAbove,
    () => () => scroller.current.scrollTop / scroller.current.scrollHeight,
  );
  useSpokenRange(() => spoken?.page === page && rangeOf(spoken, scroller.current), [spoken, loaded.value]);

  function report(depth) {
    scrolledTo(page, Number(blocks().findLast((block) => depthOf(block) <= depth)?.dataset.start ?? 0));
  }
  function followScroll({ target: { scrollTop, clientHeight, scrollHeight } }) {
    if (scrollTop === sentTo.current) return;
    sentTo.current = null;
    report(scrollTop + clientHeight >= scrollHeight - 1 ? clientHeight : READING_LINE * clientHeight);
  }
  function turn(pages) {
    turnTo({ page: page + pages });
    scroller.current.focus();
  }
  function turnByKey({ target, key, shiftKey, altKey, ctrlKey, metaKey }) {
    // There the arrows scroll sideways.
    if (target.matches("pre, .table, .formula")) return;
    if (key in TURNS && !(shiftKey || altKey || ctrlKey || metaKey)) turn(TURNS[key]);
  }
  const headings = beginningOn(book.outline, page).map(({ title }) => title);
  const quote = { start: target.start ?? 0, end: target.end ?? 0 };
  const leaf = ({ text, label, marks }) => html`
    <article data-page=${page} data-text=${text} lang=${book.language} aria-label="Page ${label}">
      ${marks
        .filter((mark) => mark.kind === "slide")
        .map(({ picture }) => html`<${Slide} key=${picture} book=${book} picture=${picture} />`)}
      <${PageText} book=${book} text=${text} marks=${marks} quote=${quote} headings=${headings}
        kept=${kept.filter((span) => span.page === page)} matches=${found.matches} />
      ${!text && html`<p class="muted" lang="en">This page has no text.</p>`}
    </article>
    <footer>
      <button class="link" hidden=${page === 1} onClick=${() => turn(-1)}>
        <${Icon} name="chevron-left" />Back
      </button>
      <span>${label}</span>
      <button class="link" hidden=${page === book.pages} onClick=${() => turn(1)}>
        Read on<${Icon} name="chevron-right" />
      </button>
    </footer>
  `;
  return html`<div ref=${scroller} class="pages" role="group" aria-label="Pages" tabindex="0"
    onKeyDown=${turnByKey} onScroll=${followScroll}>
    <${Failure} error=${found.error} onRetry=${found.reload} />
    <div class="leaf" style=${{ "--zoom": zoom }}><${Loaded} from=${loaded}>${leaf}<//></div>
  </div>`;
}

/** What it shows is said by the text that follows. */
function Slide({ book, picture }) {
  return html`<img class="slide" src=${url(`/books/${book.id}/pictures/${picture}`)} alt="" />`;
}
