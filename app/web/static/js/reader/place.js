// Where the learner is in the book. It is kept in the address, and on the server for their next visit.

import { api } from "../lib/api.js";
import { useEvent, useSettled } from "../lib/hooks.js";
import { remember } from "../lib/router.js";
import { useEffect, useLayoutEffect, useRef, useState } from "../lib/view.js";

const SAVE_AFTER_MS = 800;

/**
 * `page` is the one in view, and a viewer reports it with `scrolledTo`. `target` is where the viewer
 * was last sent: a page, with the `start` and `end` of a quote if it is a citation.
 */
export function usePlace(book, first) {
  const within = (page) => Math.min(Math.max(page, 1), book.pages);
  const [page, setPage] = useState(within(first.page));
  const [target, setTarget] = useState({ ...first, page });
  const unsaved = useRef(null);

  function save() {
    const place = unsaved.current;
    unsaved.current = null;
    // A place that is lost is not worth interrupting the reading for.
    if (place) api.put(`/books/${book.id}/place`, place, { keepalive: true }).catch(() => {});
  }
  useLayoutEffect(() => {
    unsaved.current = { page };
  }, [page]);
  const settledPage = useSettled(page, SAVE_AFTER_MS);
  useEffect(() => {
    remember({ page: settledPage, start: null, end: null });
    save();
  }, [settledPage]);
  useLayoutEffect(() => save, []);
  useEvent(window, "pagehide", save);

  function goTo(wanted) {
    setTarget({ ...wanted, page: within(wanted.page) });
    setPage(within(wanted.page));
  }
  return { page, target, goTo, scrolledTo: setPage };
}
