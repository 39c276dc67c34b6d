// Find in the open book. The browser's own find sees only the pages that are drawn, so the server does the looking.

import { api } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import {
  createContext,
  html,
  useContext,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from "../lib/view.js";

const TYPING_MS = 250;
const MAX_CHARS = 300;

/** What `useFind` gives, for the bar and for the pages that mark its matches. */
export const Finding = createContext(null);

export function FindIn({ book, place, children }) {
  return html`<${Finding.Provider} value=${useFind(book, place)}>${children}<//>`;
}

/**
 * `found` has the `total`, and the count on each of the `pages`, for the `words` that were last looked for.
 * `current` is the match in view: its `number` in the book from 1, its `page`, and which of that page's it is as
 * `nth`, from 0. It is a new object whenever the view should go to it.
 */
function useFind(book, place) {
  const [isOpen, setOpen] = useState(false);
  const [typed, setTyped] = useState("");
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const words = isOpen ? settled.trim() : "";
  const load = async () => (words ? api.get(`/books/${book.id}/matches`, { q: words }) : null);
  const { value: found, error, reload } = useLoad(load, [words]);
  const [chosen, setChosen] = useState(null);
  const current = found && chosen?.among === found ? chosen : null;
  // What was last looked for is marked again when the bar reopens, but only new words move the view.
  const hasNewWords = useRef(false);

  function goTo(number) {
    const match = matchOf(found, ((number - 1 + found.total) % found.total) + 1);
    setChosen({ ...match, among: found });
    if (match.page !== place.page) place.glanceAt({ page: match.page });
  }
  function goFromHere(by) {
    const before = found.pages.filter(({ page }) => page < place.page);
    goTo(before.reduce((sum, { count }) => sum + count, by > 0 ? 1 : 0));
  }
  useLayoutEffect(() => {
    if (found?.total && hasNewWords.current) goFromHere(1);
  }, [found]);
  function type(text) {
    hasNewWords.current = true;
    setTyped(text);
  }

  return {
    bookId: book.id,
    isOpen,
    typed,
    words,
    found,
    current,
    error,
    reload,
    type,
    open(selected) {
      if (selected && selected.length <= MAX_CHARS) {
        type(selected);
        setSettled(selected);
      }
      setOpen(true);
    },
    close() {
      hasNewWords.current = false;
      setOpen(false);
    },
    /** Goes on or back by one match. What has only just been typed is looked for first. */
    step(by) {
      if (typed.trim() !== words) setSettled(typed);
      else if (current) goTo(current.number + by);
      else if (found?.total) goFromHere(by);
    },
  };
}

function matchOf({ pages }, number) {
  let nth = number - 1;
  for (const { page, count } of pages) {
    if (nth < count) return { number, page, nth };
    nth -= count;
  }
}

/** A page's matches, each with its `start`, `end` and `rectangles`, and whether it `isCurrent`. */
export function useMatches(page) {
  const { bookId, words, found, current } = useContext(Finding);
  const hasAny = Boolean(found?.pages.some((each) => each.page === page));
  const load = async () => (hasAny ? api.get(`/books/${bookId}/pages/${page}/matches`, { q: words }) : []);
  const { value = [], error, reload } = useLoad(load, [page, hasAny && words]);
  const isCurrent = (nth) => current?.page === page && current.nth === nth;
  return { matches: value.map((match, nth) => ({ ...match, isCurrent: isCurrent(nth) })), error, reload };
}
