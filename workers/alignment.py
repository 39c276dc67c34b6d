"""Find where the words, pages and sections of a book's old reading are in its new one."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property, partial
from itertools import accumulate

from rapidfuzz import fuzz, utils

from app.books.locating import folded, occurrences
from app.library.tables import Page, Section
from app.library.text import CharRange

_ALIKE = 75  # of 100
_ALIKE_TITLES = 60
# In characters from where something is expected.
_NEAR = 300
_NEARBY = 7000
_UNMISTAKABLE_LETTERS = 25
_SHORTEST_MATCH = 3  # letters
_MOST_GROWTH = 3  # times a quote's length
_LEADING_CHARS = 60
_LONGEST_WORD = 20
_CLAUSE = re.compile(r"\w[^\n.!?。]{11,}")
# The rest of a word and its signs. In a script with no spaces, only the signs.
_WORD_START = re.compile(r"(?:(?<=\s)|^)[^\s\u3000-\u9fff]*\Z")
_WORD_END = re.compile(r"[^\s\u3003-\u9fff]*")

Place = tuple[int, int]
"""A page, and an offset into its text."""


class Edition:
    """One reading of a book. A position is an offset into `text`, which runs on from page to page."""

    def __init__(self, pages: Sequence[Page], outline: Sequence[Section]) -> None:
        self.pages, self.outline = pages, outline
        self.text = "\n".join(page.text for page in pages)
        self._starts = list(accumulate((len(page.text) + 1 for page in pages[:-1]), initial=0))

    def position(self, page: int, offset: int) -> int:
        """A page past the last is the book's end."""
        if page > len(self.pages):
            return len(self.text)
        return self._starts[page - 1] + min(offset, len(self.pages[page - 1].text))

    def place(self, position: int) -> Place:
        page = bisect_right(self._starts, position)
        return page, position - self._starts[page - 1]

    def clauses(self) -> dict[str, int]:
        """The position of each that occurs only once."""
        found = [(utils.default_process(each[0]), each.start()) for each in _CLAUSE.finditer(self.text)]
        counts = Counter(words for words, _ in found)
        return {words: position for words, position in found if counts[words] == 1}


class Alignment:
    """Clauses that each edition has once show where to expect the rest, however far the pages have moved.

    Around there, only letters and digits are compared, since a new reading mostly changes the signs.
    """

    def __init__(self, old: Edition, new: Edition, *, fixed_pages: bool) -> None:
        self.old, self.new = old, new
        self._fixed_pages = fixed_pages and len(old.pages) == len(new.pages)

    def quote(self, words: str, page: int, start: int) -> list[tuple[int, int, int]]:
        """A page and a span for each page that the words are on. Empty if they are gone."""
        if (found := self._find(words, self._expected(page, start))) is None:
            return []
        (first, start), (last, end) = map(self.new.place, found)
        spans = (
            (page.page, start if page.page == first else 0, end if page.page == last else len(page.text))
            for page in self.new.pages[first - 1 : last]
        )
        return [span for span in spans if span[1] < span[2]]

    def start(self, page: int, offset: int = 0) -> Place:
        """Where the text that began there begins. If it is gone, where the next line does."""
        if self._fixed_pages and not offset and page <= len(self.new.pages):
            return page, 0
        position, expected, text = (
            self.old.position(page, offset),
            self._expected(page, offset),
            self.new.text,
        )
        words = self.old.text[position : position + _LEADING_CHARS].partition("\n")[0]
        if found := self._nearest(words, expected, _NEAR):
            line = text.rfind("\n", 0, found[0]) + 1
            return self.new.place(line if found[0] - line < _LONGEST_WORD else found[0])
        return self.new.place(expected and (text.find("\n", expected - 1) + 1 or expected))

    def end(self, page: int, offset: int | None = None) -> tuple[int, int | None]:
        """Where the text that ended there ends. An offset of None is a page's end."""
        if offset is None and page >= len(self.old.pages):
            return len(self.new.pages), None
        page, offset = self.start(page + 1) if offset is None else self.start(page, offset)
        return (page, offset) if offset else (max(1, page - 1), None)

    def section(self, old: Section) -> Section | None:
        """The only one with its title, or else the one near its place whose title is most like its own."""
        namesakes = [new for new in self.new.outline if new.title == old.title]
        if len(namesakes) == 1 == sum(each.title == old.title for each in self.old.outline):
            return namesakes[0]
        expected = self.new.position(*self.start(old.first_page, old.start))
        fits = {}
        for n, new in enumerate(self.new.outline):
            distance = abs(self.new.position(new.first_page, new.start) - expected)
            likeness = fuzz.ratio(old.title, new.title, processor=utils.default_process)
            if not distance or (distance <= _NEAR and likeness >= _ALIKE_TITLES):
                fits[n] = (likeness, -distance, new.level == old.level)
        return self.new.outline[max(fits, key=fits.__getitem__)] if fits else None

    @cached_property
    def _anchors(self) -> list[tuple[int, int]]:
        """Old positions, rising, each with its new one."""
        new = self.new.clauses()
        shared = [(position, new[words]) for words, position in self.old.clauses().items() if words in new]
        return [(0, 0), *shared, (len(self.old.text) + 1, len(self.new.text) + 1)]

    def _expected(self, page: int, offset: int) -> int:
        """As far as it was from the anchor that is fewer lines away, but no further than the other."""
        position = self.old.position(page, offset)
        following = bisect_right(self._anchors, position, key=lambda anchor: anchor[0])
        before, after = self._anchors[following - 1 : following + 1]
        lines = partial(self.old.text.count, "\n")
        was, now = before if lines(before[0], position) <= lines(position, after[0]) else after
        low, high = (before[1], after[1]) if before[1] <= after[1] else (0, len(self.new.text))
        if self._fixed_pages:
            low, high = self.new.position(page, 0), self.new.position(page, len(self.new.text))
        return max(low, min(now + position - was, high, len(self.new.text)))

    def _find(self, words: str, expected: int) -> CharRange | None:
        if self.new.text.startswith(words, expected):
            return expected, expected + len(words)
        wanted = folded(words)[0]
        is_unmistakable = len(wanted) >= _UNMISTAKABLE_LETTERS
        return (
            self._nearest(words, expected, _NEARBY)
            or (self._nearest(words, expected, len(self.new.text)) if is_unmistakable else None)
            or self._most_nearly(wanted, expected, _NEAR)
            or self._with_insertions(wanted, expected)
            or self._most_nearly(wanted, expected, _NEARBY)
        )

    def _nearest(self, words: str, expected: int, reach: int) -> CharRange | None:
        text, first = self.new.text, max(0, expected - reach)
        found = occurrences(words, text[first : expected + len(words) + reach])
        if (span := min(found, key=lambda span: abs(first + span[0] - expected), default=None)) is None:
            return None
        start, end = first + span[0], first + span[1]
        exact = text.find(words, max(0, start - _LONGEST_WORD), end + _LONGEST_WORD)
        return (exact, exact + len(words)) if exact >= 0 else _with_its_signs(text, start, end)

    def _most_nearly(self, wanted: str, expected: int, reach: int) -> CharRange | None:
        first = max(0, expected - reach)
        letters, offsets = folded(self.new.text[first : expected + 2 * len(wanted) + reach])
        fit = fuzz.partial_ratio_alignment(wanted, letters, score_cutoff=_ALIKE)
        if not fit or fit.dest_end - fit.dest_start <= len(wanted) / 2:
            return None
        return _with_its_signs(
            self.new.text, first + offsets[fit.dest_start], first + offsets[fit.dest_end - 1] + 1
        )

    def _with_insertions(self, wanted: str, expected: int) -> CharRange | None:
        """A new reading may put words between them that the old one had lost."""
        first, longest = max(0, expected - _NEAR), _MOST_GROWTH * len(wanted)
        letters, offsets = folded(self.new.text[first : expected + longest + _NEAR])
        blocks = SequenceMatcher(None, wanted, letters, autojunk=False).get_matching_blocks()
        kept = [block for block in blocks if block.size >= _SHORTEST_MATCH]
        if not kept or 100 * sum(block.size for block in kept) < _ALIKE * len(wanted):
            return None
        start, end = kept[0].b, kept[-1].b + kept[-1].size
        if end - start > longest:
            return None
        return _with_its_signs(self.new.text, first + offsets[start], first + offsets[end - 1] + 1)


def _with_its_signs(text: str, start: int, end: int) -> CharRange:
    head, tail = _WORD_START.search(text[max(0, start - _LONGEST_WORD) : start]), _WORD_END.match(text, end)
    return start - (len(head[0]) if head else 0), tail.end() if tail else end
