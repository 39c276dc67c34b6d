// Where the learner is in the book, and the place that they have read to, which is saved for their next visit.
//
// The two part during a glance: a look at wherever a search hit, a quote, a note or a link leads.

import { api } from "../lib/api.js";
import { useSettled } from "../lib/hooks.js";
import { deliver, saveSoon, unsentUnder } from "../lib/outbox.js";
import { remember } from "../lib/router.js";
import { useEffect, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { chapterOf, sectionAt } from "./sections.js";

// Browsers limit how often the address may change.
const ADDRESS_AFTER_MS = 800;
// One page on may be only to finish the passage that was looked up.
const READ_ON_PAGES = 2;
/** What crosses this share of the view's height is what is being read. */
export const READING_LINE = 0.4;

const pathOf = (bookId) => `/books/${bookId}/place`;

/** Resolves to the page last read here or on another device, or to null. */
export async function loadLastReadPage(bookId) {
  const unsent = unsentUnder(pathOf(bookId));
  const saved = (await api.get("/me/places")).find((place) => place.book_id === bookId);
  return (unsent(pathOf(bookId), saved?.updated_at) ?? saved)?.page ?? null;
}

// A position has the `page` in view and the page last read. During a glance it has the page that the glance began
// at, and the view that was `left` for it.
const reading = (page) => ({ page, lastReadPage: page, glancedAt: null });

function glancing({ lastReadPage, glancedAt, left }, { page, end }, view) {
  // A quote may be far up or down the page that was being read.
  if (page === lastReadPage && !(end && view)) return reading(page);
  return { page, lastReadPage, glancedAt: page, left: glancedAt ? left : view };
}

function turning(position, { page }) {
  const { lastReadPage, glancedAt } = position;
  if (page === position.page) return position;
  const isHome = !lastReadPage || [page, glancedAt].includes(lastReadPage);
  const readsOn = !glancedAt || isHome || page >= glancedAt + READ_ON_PAGES;
  return readsOn ? reading(page) : { ...position, page };
}

/**
 * `page`, `section` and `chapter` are those in view: a viewer reports the page and an offset into its text with
 * `scrolledTo`. `target` is where the viewer was last sent: a page, with the `start` and `end` of a quote if it
 * is a citation, or with the `section` whose heading is meant. One that `takesFocus` brings the keyboard along.
 *
 * `view()` is the target that leads back to just what is on show: it has the `share` of the page that lies above,
 * which the viewer gives through `shareAbove`, and the element that is `focused`. `wayBack` is the target for
 * what was being read, during a glance. `linked` is the target that the address names, if it names one.
 */
export function usePlace(book, linked) {
  const within = (page) => Math.min(Math.max(page, 1), book.pages);
  const [target, setTarget] = useState(() => {
    // After a reload the address names the page that was being read, which may be behind the saved place.
    const first = linked.page && !history.state?.isReading ? linked : { page: book.lastReadPage ?? 1 };
    const isLinked = first === linked;
    if (first.page === within(first.page)) return { ...first, isLinked };
    return { page: within(first.page), isLinked, isPastTheEnd: isLinked && first.page > book.pages };
  });
  const [position, setPosition] = useState(() =>
    target.isLinked
      ? glancing({ lastReadPage: book.lastReadPage && within(book.lastReadPage) }, target)
      : reading(target.page),
  );
  const { page, lastReadPage, glancedAt, left } = position;
  const sectionOf = ({ section, page, start }) => section ?? sectionAt(book.outline, page, start ?? 0);
  const [section, setSection] = useState(() => sectionOf(target));

  // Merely opening the book saves nothing, or it would outdate reading that another device has yet to send.
  const [saved] = useState({ page: book.lastReadPage });
  useLayoutEffect(() => {
    if (lastReadPage === saved.page) return;
    saved.page = lastReadPage;
    saveSoon(pathOf(book.id), { page: lastReadPage });
  }, [lastReadPage]);
  useLayoutEffect(() => deliver, []);

  const settledPage = useSettled(page, ADDRESS_AFTER_MS);
  useEffect(
    () => remember({ page, start: null, end: null, section: null }, { isReading: !glancedAt }),
    [settledPage, glancedAt],
  );

  const shareAbove = useRef(null);
  const view = () => ({
    page,
    section,
    share: shareAbove.current?.(page) ?? 0,
    focused: document.activeElement,
  });
  const sendingTo = (move) => (wanted) => {
    const [target, left] = [{ ...wanted, page: within(wanted.page) }, view()];
    setTarget(target);
    setSection(sectionOf(target));
    setPosition((position) => move(position, target, left));
  };
  function scrolledTo(page, start) {
    setPosition((position) => turning(position, { page }));
    setSection(sectionOf({ page, start }));
  }
  return {
    page,
    section,
    chapter: chapterOf(book.outline, section),
    target,
    view,
    shareAbove,
    wayBack: glancedAt && lastReadPage && (left ?? { page: lastReadPage }),
    readFrom: sendingTo((_, { page }) => reading(page)),
    glanceAt: sendingTo(glancing),
    turnTo: sendingTo(turning),
    scrolledTo,
    readFromHere: () => setPosition(reading(page)),
  };
}
