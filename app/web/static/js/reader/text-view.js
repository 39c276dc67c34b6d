// One page of the stored text, which is what citations quote.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useLayoutEffect, useRef } from "../lib/view.js";
import { Icon } from "../ui/icon.js";
import { Loaded } from "../ui/notices.js";
import { PageText } from "./page-text.js";

const TURNS = { ArrowLeft: -1, ArrowRight: 1 };

export function TextView({ book, place: { page, target, turnTo }, kept, zoom }) {
  const loaded = useLoad(() => api.get(`/books/${book.id}/pages/${page}`), [page]);
  const scroller = useRef();
  useLayoutEffect(() => {
    // Not by `scrollIntoView`, which on a phone may move the whole page too.
    const view = scroller.current;
    view.scrollTop = 0;
    const quoteTop = view.querySelector("mark:not(.kept)")?.getBoundingClientRect().top;
    if (quoteTop) view.scrollTop = quoteTop - view.getBoundingClientRect().top - view.clientHeight / 4;
  }, [loaded.value, target]);

  function turn(pages) {
    turnTo({ page: page + pages });
    scroller.current.focus();
  }
  function turnByKey({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    if (key in TURNS && !(shiftKey || altKey || ctrlKey || metaKey)) turn(TURNS[key]);
  }
  const headings = book.outline.filter((section) => section.first_page === page).map(({ title }) => title);
  const quote = { start: target.start ?? 0, end: target.end ?? 0 };
  const leaf = ({ text, label, marks }) => html`
    <article data-page=${page} lang=${book.language} aria-label="Page ${label}">
      <${PageText} book=${book} text=${text} marks=${marks} quote=${quote} headings=${headings}
        kept=${kept.filter((span) => span.page === page)} />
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
    onKeyDown=${turnByKey}>
    <div class="leaf" style=${{ "--zoom": zoom }}><${Loaded} from=${loaded}>${leaf}<//></div>
  </div>`;
}
