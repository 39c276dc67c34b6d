"""A book's outline as its readers speak of it: "chapter 3", "section 3.2", "the chapter on tides".

Bookmarks often leave the numbers out, and count a preface among the chapters. So a number is read from
the title, else from the heading on the page. Where a book numbers no chapter, "chapter 3" is found by
counting, but is called by its title alone.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from app.books import numerals
from app.index.words import terms
from app.library.tables import Page, Section
from app.library.text import CharRange

Kind = Literal["part", "chapter", "appendix", "section"]

KINDS: dict[str, Kind] = {
    "part": "part",
    "chapter": "chapter",
    "lesson": "chapter",
    "unit": "chapter",
    "appendix": "appendix",
    "section": "section",
}
DOTTED = r"(?:\d{1,4}|[a-z])(?:\.\d{1,4})+"

_NUMBERING = re.compile(
    rf"(?:(?P<word>{'|'.join(KINDS)})(?:\s+|(?=\d|(?-i:[A-Z])\b(?<![A-Z]{2})))(?P<named>{DOTTED}|{numerals.CARDINAL}|[a-z]\b)"
    rf"|第\s*(?P<cjk>\d+)\s*章|(?P<bare>{DOTTED}|\d{{1,3}}|(?-i:[IVX]+)(?=\.))(?=[\s.:)]|$))[\s.:)–—-]*",
    re.IGNORECASE,
)
_PRINTED_NUMBERING = re.compile(rf"^ *{_NUMBERING.pattern}(?=\S)", re.IGNORECASE | re.MULTILINE)
_FIGURE_AND_WORD = re.compile(r"\d+ \w")
_APPARATUS = re.compile(
    r"cover|(half.)?title( page)?|copyright.*|dedication|(table of |brief )?contents|list of \w+|foreword.*"
    r"|preface.*|acknowledge?ments?|about the \w+|contributors?.*|(front|back) ?matter|bibliography"
    r"|references|glossary|notes|(\w+ )?index|colophon|licen[sc]e",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    section: Section
    name: str
    """The title without its number."""
    kind: Kind | None
    number: str | None
    """In figures or, for an appendix, as a capital letter."""

    @property
    def heading(self) -> CharRange | None:
        """Where the title stands on its first page, with its number."""
        start, end = self.section.start, self.section.heading_end
        return (start, end) if start < end else None

    @property
    def title(self) -> str:
        if not (self.kind and self.number):
            return self.name
        number = self.number if self.kind == "section" else f"{self.kind.capitalize()} {self.number}."
        return f"{number} {self.name}".strip()

    @property
    def begins(self) -> tuple[int, int]:
        """A page, and an offset into it."""
        return self.section.first_page, self.section.start

    @property
    def ends(self) -> tuple[int, float]:
        return self.section.last_page, math.inf if self.section.end is None else self.section.end

    def holds(self, page: int, offset: float) -> bool:
        return self.begins <= (page, offset) < self.ends

    @property
    def is_apparatus(self) -> bool:
        """Front or back matter, which is not the book's subject."""
        return self.number is None and bool(_APPARATUS.fullmatch(self.name))


class Contents:
    def __init__(self, sections: Sequence[Section], pages: Sequence[Page]) -> None:
        self._sections = sections
        self._pages = pages

    @cached_property
    def entries(self) -> list[Entry]:
        return _with_chapters([_read(s, self._pages[s.first_page - 1].text) for s in self._sections])

    @cached_property
    def _places(self) -> dict[int, int]:
        return {section.id: n for n, section in enumerate(self._sections)}

    @property
    def chapters(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == "chapter"]

    @cached_property
    def body(self) -> range:
        """The pages between the front matter and the back."""
        sections = [e.section for e in self.chapters or self.entries if not e.is_apparatus]
        first = min((section.first_page for section in sections), default=1)
        return range(first, max((section.last_page for section in sections), default=len(self._pages)) + 1)

    def with_id(self, section_id: int) -> Entry:
        return self.entries[self._places[section_id]]

    def at(self, page: int, offset: int | None, kind: Kind) -> Entry | None:
        """The innermost of that kind at a place, by default the page's end. Any may be called a section."""
        last = len(self._pages[page - 1].text)
        holding = [e for e in self.entries if e.holds(page, last if offset is None else min(offset, last))]
        of_kind = [entry for entry in holding if kind in ("section", entry.kind)]
        return of_kind[-1] if of_kind else next(iter(holding), None)

    def topic_at(self, page: int, offset: int) -> Entry | None:
        """The section that holds a place. Smaller headings and a section's glossary count with it."""
        return max(
            (topic for topic in self.topics if topic.holds(page, offset)),
            key=lambda topic: (topic.begins, topic.section.level),
            default=None,
        )

    @cached_property
    def topics(self) -> list[Entry]:
        """The parts by which a learner's progress is told: the chapters, and the level below them."""
        top = min((entry.section.level for entry in self.chapters or self.entries), default=0)
        return [e for e in self.entries if e.section.level <= top + 1 and not e.is_apparatus]

    def chapter_of(self, entry: Entry) -> Entry | None:
        """The chapter or appendix that it is, or lies in."""
        level = entry.section.level + 1
        for earlier in reversed(self.entries[: self._places[entry.section.id] + 1]):
            if earlier.section.level < level:
                if earlier.kind in ("chapter", "appendix"):
                    return earlier
                level = earlier.section.level
        return None

    def numbered(self, kind: Kind, written: str) -> Entry | None:
        number = _normalised(kind, written)
        for entry in self.entries:
            if entry.number == number and entry.kind == ("section" if "." in number else kind):
                return entry
        if kind == "chapter" and number.isdecimal() and not any(each.number for each in self.chapters):
            return dict(enumerate(self.chapters, start=1)).get(int(number))
        if kind == "section" and "." not in number:  # as a paper calls its chapters
            return self.numbered("chapter", number)
        outer, _, place = number.rpartition(".")
        if outer and (parent := self.numbered("section", outer) or self.numbered("appendix", outer)):
            children = self.children(parent)
            if 1 <= int(place) <= len(children) and not any(child.number for child in children):
                return children[int(place) - 1]
        return None

    def titled(self, words: str, *, exactly: bool) -> Entry | None:
        """The outermost entry with the fewest words besides these."""
        wanted = set(terms(words))
        matches = [
            (extra, entry.section.level, n)
            for n, entry in enumerate(self.entries)
            if wanted and wanted <= (own := set(terms(entry.name)))
            if not ((extra := len(own - wanted)) and exactly)
        ]
        return self.entries[min(matches)[-1]] if matches else None

    def children(self, parent: Entry) -> list[Entry]:
        following = self._after(parent)
        end = self._places[following.section.id] if following else None
        inside = self.entries[self._places[parent.section.id] + 1 : end]
        return [entry for entry in inside if entry.section.level == inside[0].section.level]

    def _after(self, entry: Entry) -> Entry | None:
        """The entry that ends it."""
        later = self.entries[self._places[entry.section.id] + 1 :]
        return next((other for other in later if other.section.level <= entry.section.level), None)


def _read(section: Section, page_text: str) -> Entry:
    name = section.title
    if numbering := _NUMBERING.match(name):
        name = name[numbering.end() :]
    elif not (numbering := _PRINTED_NUMBERING.search(page_text[section.start : section.heading_end])):
        return Entry(section, name, None, None)
    written = numbering["named"] or numbering["cjk"] or numbering["bare"]
    kind = "section" if "." in written else KINDS[(numbering["word"] or "chapter").casefold()]
    # TeX bookmarks "Part II: Tides" as "II Tides".
    name = name.removeprefix(f"{written} ") if kind == "part" else name
    return Entry(section, name, kind, _normalised(kind, written))


def _normalised(kind: Kind, written: str) -> str:
    lettered = kind == "appendix" and len(written) == 1
    return written.upper() if lettered else str(numerals.value(written) or written.upper())


def _with_chapters(entries: list[Entry]) -> list[Entry]:
    """Chapters lie at one level. One gets a number that was not found only if its neighbours' leave it."""
    entries = _without_stray_number(entries)
    levels = [e.section.level for e in entries if e.kind == "chapter"]
    plain = [e.section.level for e in entries if not (e.kind or e.is_apparatus)]
    # A lone entry at the top is usually the book's own title.
    level = min(levels or [n for n in plain if plain.count(n) > 1] or plain, default=0)
    entries = [
        replace(e, kind=None, number=None) if e.kind == "chapter" and e.section.level != level else e
        for e in entries
    ]
    waiting: list[int] = []
    last = 0
    for n, entry in enumerate(entries):
        if entry.kind == "chapter" and (number := numerals.value(entry.number or "")):
            if number - last - 1 == len(waiting):
                for counted, place in enumerate(waiting, start=last + 1):
                    entries[place] = replace(entries[place], kind="chapter", number=str(counted))
            waiting, last = [], number
        elif entry.section.level == level and not (entry.kind or entry.is_apparatus):
            waiting.append(n)
    for place in () if levels else waiting:
        entries[place] = replace(entries[place], kind="chapter")
    return entries


def _without_stray_number(entries: list[Entry]) -> list[Entry]:
    """Among titles with no numbers, "3 kinds of rock" is not chapter 3."""
    numbered = [entry for entry in entries if entry.number]
    if len(numbered) != 1 or not _FIGURE_AND_WORD.match((lone := numbered[0]).section.title):
        return entries
    if sum(e.section.level == lone.section.level and not e.is_apparatus for e in entries) == 1:
        return entries
    return [Entry(e.section, e.section.title, None, None) if e is lone else e for e in entries]
