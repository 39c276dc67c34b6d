"""Find where on its page a section's heading is printed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from app.library import boxes, text
from app.library.reading.document import PageText

_MOST_WRAPS = 5
# Of the page's width. A column's lines may start to the left of its heading.
_LEFT_OF_THE_POINT = 0.15
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Point(NamedTuple):
    """In fractions of the page, from its top left corner."""

    x: float
    y: float


class Printed(NamedTuple):
    """A title where a line begins with it. The span takes in its number, which may be on the line above."""

    start: int
    end: int
    runs_in: bool = False
    """Whether its last line goes on with other words."""


class HeadingLines:
    """Only letters and digits are compared, since a title's spacing, signs and case differ in print."""

    def __init__(self, page: PageText, numbering: re.Pattern[str]) -> None:
        """`numbering` matches what may stand before a title, as "Chapter 3: " does."""
        self._page, self._numbering = page, numbering

    def printed(self, title: str) -> list[Printed]:
        """In the order of reading. What looks like the title's number may be its first word: "X rays"."""
        spellings = filter(None, dict.fromkeys(map(_letters, (self._unnumbered(title), title))))
        return next(filter(None, (list(self._printed(wanted)) for wanted in spellings)), [])

    def is_joined(self, start: int) -> bool:
        """Whether that offset lies within a paragraph."""
        return self._page.text[start - 1 : start] not in ("", "\n")

    def count(self, start: int, end: int) -> int:
        """How many lines end between two offsets."""
        return self._page.text.count("\n", start, end)

    def first_below(self, point: Point) -> int | None:
        """Where the first line starts that reaches below the point, in its column."""
        for line in self._lines:
            at = self.drawn(line.start())
            if at and at.y + at.height > point.y and at.x >= point.x - _LEFT_OF_THE_POINT:
                return line.start()
        return None

    def drawn(self, start: int) -> boxes.Rectangle | None:
        """The printed line that starts there. None where the format has no fixed layout."""
        packed, end = self._page.boxes, self._page.text.find("\n", start)
        drawn = boxes.highlight(packed, start, end if end > start else len(self._page.text)) if packed else []
        return drawn[0] if drawn else None

    def _printed(self, wanted: str) -> Iterator[Printed]:
        for n, (line, forms) in enumerate(zip(self._lines, self._forms, strict=True)):
            for start, letters in forms.items():
                fits = letters and (wanted.startswith(letters) or letters.startswith(wanted))
                if fits and (found := self._spelt(wanted, n, start)):
                    above = self._lines[max(0, n - 1)]
                    under_number = start == line.start() and self._numbering.fullmatch(above[0])
                    yield found._replace(start=(above if under_number else line).start())
                    break

    def _spelt(self, wanted: str, first: int, start: int) -> Printed | None:
        """The title, if it is what that line says from `start` on, with the lines that it wraps to."""
        words, rest = self._page.text, wanted
        for line in self._lines[first : first + 1 + _MOST_WRAPS]:
            for at in range(max(start, line.start()), line.end()):
                if not rest.startswith(letters := _letters(words[at])):
                    return None
                if not (rest := rest[len(letters) :]):
                    after = words[at + 1 : line.end()]
                    if not _letters(after):
                        return Printed(start, line.end())
                    in_sentence = after[0].isalnum() or after.lstrip(" ,-’'")[0].islower()
                    return None if in_sentence else Printed(start, at + 1, runs_in=True)
        return None

    @cached_property
    def _lines(self) -> list[re.Match[str]]:
        """As they are printed. A heading that is set like the prose may have been joined into a paragraph."""
        words, starts = self._page.text, boxes.line_starts(self._page.boxes) if self._page.boxes else []
        return text.lines(words, [at for at in starts if words[at - 1] == " " and not words[at].islower()])

    @cached_property
    def _forms(self) -> list[dict[int, str]]:
        """Each line's letters, by where they start: after any number, and with it."""
        return [
            {line.end() - len(words): _letters(words) for words in (self._unnumbered(line[0]), line[0])}
            for line in self._lines
        ]

    def _unnumbered(self, line: str) -> str:
        number = self._numbering.match(line)
        return line[number.end() :] if number else line


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())
