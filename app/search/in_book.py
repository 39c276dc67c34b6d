"""Every match in one book, in reading order."""

import threading
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from cachetools import LRUCache

from app.library.service import Library, require_answerable, require_page
from app.library.tables import Book, Page
from app.library.text import CharRange
from app.search.patterns import pattern_for
from app.search.text import fold, unfold

# About ten books of a thousand pages.
_MOST_CHARS = 25_000_000


class BookText:
    """A book's pages, folded and joined. A match that runs over the end of a page belongs to that page."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = [page.text for page in pages]
        texts = [f"{fold(text)}\n" for text in self._pages]
        self._text = "".join(texts)
        self._starts = [0, *accumulate(map(len, texts))]

    def __len__(self) -> int:
        return len(self._text)

    def counts(self, typed: str) -> dict[int, int]:
        """By page, for the pages that have any."""
        return Counter(bisect_right(self._starts, start) for start, _ in self._matches(typed))

    def spans_on(self, page: int, typed: str) -> list[CharRange]:
        """Of the page's own text."""
        require_page(page, len(self._pages))
        first, stop = self._starts[page - 1 : page + 1]
        spans = []
        for start, end in self._matches(typed):
            if start >= stop:
                break
            if start >= first:
                spans.append((start - first, min(end, stop - 1) - first))
        return unfold(self._pages[page - 1], spans)

    def _matches(self, typed: str) -> Iterator[CharRange]:
        if pattern := pattern_for(typed):
            yield from (match.span() for match in pattern.finditer(self._text))


class BookTexts:
    """Keeps the books that were last looked through, since a search is made again with every letter typed."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._held = LRUCache[tuple[str, str], BookText](
            _MOST_CHARS, lambda text: min(len(text), _MOST_CHARS)
        )
        self._lock = threading.Lock()

    def get(self, book: Book) -> BookText:
        """Raises unless the book is answerable."""
        require_answerable(book)
        key = (book.id, book.text_key)
        with self._lock:
            text = self._held.get(key)
        if text is None:
            text = BookText(self._library.pages(book.id))
            with self._lock:
                self._held[key] = text
        return text
