"""Find the lines of a book that stand out from its text, and so may be its headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from app.library.listings import LEADER, TABLE_CAPTION, is_caption
from app.library.pdf.lettering import Face, Word
from app.library.pdf.lines import Line, Role
from app.library.pdf.prose import is_fixed_width
from app.library.reading.outline import CHAPTER, LONGEST_TITLE, PART, SECTION_NUMBER, names_division
from app.library.text import ends_sentence

# As multiples of a size. A line's height differs from font to font, and a font's size is exact.
LARGER, _LARGER_FONT = 1.15, 1.07
SAME = 0.93
_SET_OFF = 0.45
_TOP_LINES = 3
_LONGEST_STOPPED_WORDS = 10
_NUMBER = re.compile(
    r"(?:§ ?)?((?:\d{1,2}|[A-Z])(?:\.\d{1,2})+|\d{1,2}(?!\.? [a-z])|[IVX]+|[A-Z](?=\.))\.? +(?=\D)"
)

Page = Sequence[tuple[Line, Sequence[Word]]]


@dataclass(frozen=True, eq=False)
class Candidate:
    title: str
    size: float
    face: Face | None
    page: int
    starts_page: bool
    is_large: bool
    is_prominent: bool
    """Large, bold or coloured. Other type makes a heading only with a number."""
    heads_text: bool = True

    @property
    def number(self) -> list[str]:
        """Its parts, as in ["2", "1"]."""
        return found[1].split(".") if (found := _NUMBER.match(self.title)) else []


def candidates_in(pages: Sequence[Page], body_size: float) -> list[Candidate]:
    faces = Counter(word.face for page in pages for _, words in page for word in words if word.face)
    body = max(faces, key=faces.__getitem__, default=None)
    return [
        heading
        for number, page in enumerate(pages, start=1)
        for heading in _Page(page, number, body_size, body).candidates()
    ]


class _Page:
    def __init__(self, page: Page, number: int, body_size: float, body: Face | None) -> None:
        self._lines, self._words = [line for line, _ in page], [words for _, words in page]
        self._number, self._body_size, self._body = number, body_size, body

    def candidates(self) -> Iterator[Candidate]:
        found: list[tuple[Candidate, int, int]] = []
        for n, line in enumerate(self._lines):
            own = self._standing_out(n)
            if found and n == found[-1][2] and self._continues(found[-1][0], n, own):
                last, start, _ = found.pop()
                larger = own if own and own.size > last.size / SAME else last
                title = f"{last.title} {line.text}"
                found.append((replace(larger, title=title, starts_page=last.starts_page), start, n + 1))
            elif own := own or self._named(n) or self._run_in(n):
                found.append((own, n, n + 1))
        starts = {start: heading for heading, start, _ in found}
        for heading, start, end in found:
            is_sentence = heading.title.endswith(".") and len(heading.title.split()) > _LONGEST_STOPPED_WORDS
            is_sure = (heading.is_large and not is_sentence) or names_division(heading.title)
            if len(heading.title) <= LONGEST_TITLE and (
                is_sure or self._is_set_off(heading, start, end, starts)
            ):
                yield replace(heading, heads_text=_heads_text(heading, starts.get(end)))

    def _standing_out(self, n: int) -> Candidate | None:
        line, body = self._lines[n], self._body
        if line.role is not Role.TEXT or not _is_worded(line.text):
            return None
        faces = [word.face for word in self._words[n] if line.text[word.start : word.end][:2].isalpha()]
        face = max(faces, key=faces.count, default=None)
        if face is None or body is None:
            return self._candidate(n, face, is_large=True) if line.size >= LARGER * self._body_size else None
        if is_fixed_width(line) and face.font != body.font and not face.bold:
            return None
        if face.size >= LARGER * body.size:
            return self._candidate(n, face, is_large=True)
        is_other = face.font != body.font or face.bold != body.bold or line.text.isupper()
        is_plain = body in faces and not line.text.isupper()
        if is_plain or not (is_other or self._is_prominent(face)):
            return None
        return self._candidate(n, face, is_large=False)

    def _is_prominent(self, face: Face | None) -> bool:
        if face is None or (body := self._body) is None:
            return False
        is_marked = face.bold > body.bold or face.lightness != body.lightness
        return face.size >= _LARGER_FONT * body.size or (is_marked and face.size >= body.size)

    def _candidate(self, n: int, face: Face | None, *, is_large: bool) -> Candidate:
        line = self._lines[n]
        return Candidate(
            line.text, line.size, face, self._number, n < 2, is_large, is_large or self._is_prominent(face)
        )

    def _named(self, n: int) -> Candidate | None:
        is_named = n < _TOP_LINES and names_division(self._lines[n].text) and not self._goes_on(n + 1)
        return self._candidate(n, None, is_large=False) if is_named else None

    def _run_in(self, n: int) -> Candidate | None:
        """As in "2.1. Granite. The walls are ...", where only the type parts the title from the text."""
        line = self._lines[n]
        if line.role is not Role.TEXT or not SECTION_NUMBER.match(line.text) or len(self._words[n]) < 3:
            return None
        face = self._words[n][1].face
        lead = list(takewhile(lambda word: word.face == face, self._words[n][1:]))
        title = line.text[: lead[-1].end]
        if face is None or self._body is None or face.font == self._body.font or title[-1] not in ".:":
            return None
        return replace(self._candidate(n, face, is_large=False), title=title[:-1], is_prominent=False)

    def _continues(self, heading: Candidate, n: int, own: Candidate | None) -> bool:
        """A title may follow "Chapter 3" on a line of its own, and may need several."""
        above, line = self._lines[n - 1 : n + 1]
        if SECTION_NUMBER.match(line.text) or names_division(line.text):
            return False
        if CHAPTER.fullmatch(heading.title.rstrip(".:")) or PART.fullmatch(heading.title.rstrip(".:")):
            is_short = len(line.text) < LONGEST_TITLE / 3 and not ends_sentence(line.text)
            return is_short or bool(own and own.is_large)
        if own is None or line.top - above.bottom > line.size or (own.number and heading.number):
            return False
        if own.face and heading.face:
            return own.face[1:] == heading.face[1:] and (own.is_large or own.face == heading.face)
        return own.is_large and SAME < line.size / above.size < 1 / SAME

    def _is_set_off(self, heading: Candidate, start: int, end: int, others: dict[int, Candidate]) -> bool:
        """And is no stressed sentence, caption or label, nor a part of a paragraph."""
        title, line = heading.title, self._lines[start]
        is_run_in = len(title) < len(line.text)
        if is_caption(title) or TABLE_CAPTION.match(title) or LEADER in title or title[0].islower():
            return False
        if any(gap > len(title.split()[0]) + 1 for gap in line.gaps) and not is_run_in:
            return False
        if title[-1] in ",;:" or (title[-1] == "." and not SECTION_NUMBER.match(title)):
            return False
        above = self._lines[start - 1]
        is_after_break = (
            not start
            or not 0 < line.middle - above.middle < (1 + _SET_OFF) * max(line.size, above.size)
            or above.role is not Role.TEXT
            or ends_sentence(above.text)
            or (start - 1 in others and others[start - 1].face != heading.face)
        )
        return is_after_break and (is_run_in or not self._goes_on(end))

    def _goes_on(self, n: int) -> bool:
        return n < len(self._lines) and self._lines[n].text[0].islower()


def _heads_text(heading: Candidate, following: Candidate | None) -> bool:
    """And is not one of several like lines in a row, as in a list."""
    return following is None or following.face != heading.face or len(following.number) > len(heading.number)


def _is_worded(text: str) -> bool:
    """Formulas have large characters too."""
    return sum(map(str.isalpha, text)) >= max(2, len(text) / 3) and "=" not in text
