// The library, a page at a time.

import { api } from "./api.js";
import { useLoad, useSettled } from "./hooks.js";
import { html, useState } from "./view.js";

const PAGE = 24;
const MOST = 999;
const TYPING_MS = 250;

/**
 * As `useLoad`, of the first books whose titles hold the words typed into `finder`. `more` is the button that
 * adds the next ones, while there are any. `finder` appears once there are enough books to need it.
 * `showAll` empties it.
 */
export function useBooks(parameters, pollMs) {
  const [typed, setTyped] = useState("");
  const [shown, setShown] = useState(PAGE);
  const title = useSettled(typed, TYPING_MS);
  const load = () => api.get("/books", { ...parameters, title, limit: shown + 1 });
  const loaded = useLoad(load, [title], pollMs);
  function showMore() {
    setShown(Math.min(shown + PAGE, MOST));
    loaded.reload();
  }
  const isCut = loaded.value?.length > shown && shown < MOST;
  return {
    ...loaded,
    value: loaded.value?.slice(0, shown),
    title,
    showAll: () => setTyped(""),
    more: isCut && html`<button type="button" class="more" onClick=${showMore}>Show more books</button>`,
    finder:
      (typed || title || !loaded.value || loaded.value.length > PAGE / 3) &&
      html`<input type="search" class="search" aria-label="Find a book" placeholder="Find a book" dir="auto"
        maxlength="300" hidden=${!loaded.value && !typed && !title} value=${typed}
        onInput=${(event) => setTyped(event.target.value)} />`,
  };
}

/** The reader, open at a page, a quote or the heading of the section with that id. */
export function addressOf(bookId, { page, start, end, section }) {
  const within = end ? `&start=${start}&end=${end}` : section ? `&section=${section}` : "";
  return `#/books/${bookId}?page=${page}${within}`;
}
