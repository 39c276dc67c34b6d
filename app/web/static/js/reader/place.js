// Where the learner is in the book, and the place that they have read to, which is saved for their next visit.
//
// The two part during a glance: a look at wherever a search hit, a quote, a note or a link leads.

import { api } from "../lib/api.js";
import { useSettled } from "../lib/hooks.js";
import { deliver, saveSoon, unsentUnder } from "../lib/outbox.js";
import { remember } from "../lib/router.js";
import { useEffect, useLayoutEffect, useState } from "../lib/view.js";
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

// A position has the `page` in view, the page last read, and during a glance the page that it began at.
const reading = (page) => ({ page, lastReadPage: page, glancedAt: null });

const glancing = ({ lastReadPage }, page) =>
  page === lastReadPage ? reading(page) : { page, lastReadPage, glancedAt: page };

function turning(position, page) {
  const { lastReadPage, glancedAt } = position;
  if (page === position.page) return position;
  const readsOn = !glancedAt || !lastReadPage || page === lastReadPage || page >= glancedAt + READ_ON_PAGES;
  return readsOn ? reading(page) : { ...position, page };
}

/**
 * `page`, `section` and `chapter` are those in view: a viewer reports the page and an offset into its text with
 * `scrolledTo`. `target` is where the viewer was last sent: a page, with the `start` and `end` of a quote if it
 * is a citation, or with the `section` whose heading is meant. `wayBack` is the page last read, during a
 * glance. `linked` is the target that the address names, if it names one.
 */
export function usePlace(book, linked) {
  const within = (page) => Math.min(Math.max(page, 1), book.pages);
  const [target, setTarget] = useState(() => {
    // After a reload the address names the page that was being read, which may be behind the saved place.
    const first = linked.page && !history.state?.isReading ? linked : { page: book.lastReadPage ?? 1 };
    return { ...first, page: within(first.page), isLinked: first === linked };
  });
  const [position, setPosition] = useState(() =>
    target.isLinked
      ? glancing({ lastReadPage: book.lastReadPage && within(book.lastReadPage) }, target.page)
      : reading(target.page),
  );
  const { page, lastReadPage, glancedAt } = position;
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

  const sendingTo = (move) => (wanted) => {
    const page = within(wanted.page);
    setTarget({ ...wanted, page });
    setSection(sectionOf({ ...wanted, page }));
    setPosition((position) => move(position, page));
  };
  function scrolledTo(page, start) {
    setPosition((position) => turning(position, page));
    setSection(sectionOf({ page, start }));
  }
  return {
    page,
    section,
    chapter: chapterOf(book.outline, section),
    target,
    wayBack: glancedAt && lastReadPage,
    readFrom: sendingTo((_, page) => reading(page)),
    glanceAt: sendingTo(glancing),
    turnTo: sendingTo(turning),
    scrolledTo,
    readFromHere: () => setPosition(reading(page)),
  };
}
