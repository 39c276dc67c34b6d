"""A book's outline as its readers speak of it: "chapter 3", "section 3.2", "the chapter on tides".

Bookmarks often leave the numbers out, and count a preface among the chapters. So a number is read from
the title, else from the heading on the page, and only as a last resort counted.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from app.books import numerals
from app.books.locating import occurrences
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
    heading: CharRange | None
    """Where the title stands on its first page, with its number."""

    @property
    def title(self) -> str:
        if not (self.kind and self.number):
            return self.name
        number = self.number if self.kind == "section" else f"{self.kind.capitalize()} {self.number}."
        return f"{number} {self.name}".strip()

    @property
    def begins(self) -> tuple[int, int]:
        """A page, and an offset into it."""
        return self.section.first_page, self.heading[0] if self.heading else 0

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

    def at(self, page: int, kind: Kind) -> Entry | None:
        """The last of that kind to begin by a page that it holds. Any entry may be called a section."""
        holding = [e for e in self.entries if e.section.first_page <= page <= e.section.last_page]
        of_kind = [entry for entry in holding if kind in ("section", entry.kind)]
        return of_kind[-1] if of_kind else next(iter(holding), None)

    def topic_at(self, page: int, offset: int) -> Entry | None:
        """The section that holds a place. Smaller headings and a section's glossary count with it."""
        return max(
            (
                topic
                for topic in self.topics
                if topic.begins <= (page, offset) and page <= topic.section.last_page
            ),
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
        following = self.after(parent)
        end = self._places[following.section.id] if following else None
        inside = self.entries[self._places[parent.section.id] + 1 : end]
        return [entry for entry in inside if entry.section.level == inside[0].section.level]

    def after(self, entry: Entry) -> Entry | None:
        """The entry that ends it."""
        later = self.entries[self._places[entry.section.id] + 1 :]
        return next((other for other in later if other.section.level <= entry.section.level), None)


def _read(section: Section, page_text: str) -> Entry:
    numbering = _NUMBERING.match(section.title)
    name = section.title[numbering.end() :] if numbering else section.title
    printed, heading = _heading(name or section.title, page_text)
    if not (numbering := numbering or printed):
        return Entry(section, name, None, None, heading)
    written = numbering["named"] or numbering["cjk"] or numbering["bare"]
    kind = "section" if "." in written else KINDS[(numbering["word"] or "chapter").casefold()]
    return Entry(section, name, kind, _normalised(kind, written), heading)


def _heading(name: str, page_text: str) -> tuple[re.Match[str] | None, CharRange | None]:
    """The name at the start of a line or after a number, and that number, which may be a line above."""
    unnumbered = None
    for start, end in occurrences(name, page_text):
        line = page_text.rfind("\n", 0, start) + 1
        above = page_text.rfind("\n", 0, max(0, line - 1)) + 1
        for begins in (line, above):
            if printed := _NUMBERING.fullmatch(page_text, begins, start):
                return printed, (begins, end)
        if start == line:
            unnumbered = unnumbered or (start, end)
    return None, unnumbered


def _normalised(kind: Kind, written: str) -> str:
    lettered = kind == "appendix" and len(written) == 1
    return written.upper() if lettered else str(numerals.value(written) or written.upper())


def _with_chapters(entries: list[Entry]) -> list[Entry]:
    """Chapters lie at one level. Those whose numbers were not found are counted."""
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

    def count_those_waiting() -> None:
        for number, n in enumerate(waiting, start=last + 1):
            entries[n] = replace(entries[n], kind="chapter", number=str(number))

    for n, entry in enumerate(entries):
        if entry.kind == "chapter" and (number := numerals.value(entry.number or "")):
            if number - last - 1 == len(waiting):
                count_those_waiting()
            waiting, last = [], number
        elif entry.section.level == level and not (entry.kind or entry.is_apparatus):
            waiting.append(n)
    if not levels:
        count_those_waiting()
    return entries
