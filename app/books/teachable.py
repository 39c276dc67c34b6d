"""A book's lines in their sections, and which of them a teacher would pass over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from app.books.contents import Entry
from app.books.layout import Kind, Layout
from app.books.shelf import LoadedBook
from app.library.listings import is_caption
from app.library.text import ends_sentence

CODE = re.compile(r"^>>>|^\$ |[=_{}|]|\w\(|;$")

_NUMBERED = re.compile(r"(?:(?i:chapter) \w+|\d+(?:\.\d+)+\.? [^\W\d])")
_LONGEST_HEADING_WORDS = 10
_ASIDE = re.compile(
    r"(?:[\dA-Z]{1,3}(?:\.\d+)*\.? )?"
    r"(?:(?:(?:chapter|section|unit|lesson|lecture|slideshow) )?"
    r"(?:summary|recap|review|key (?:terms|words|points|takeaways|equations))|glossary|vocabulary"
    r"|(?:further|suggested|recommended|additional) (?:readings?|exploration|resources)(?: and \w+)?"
    r"|(?:foot|end)notes|bibliography|works cited|(?:photo|image|picture) credits|acknowledge?ments?"
    r"|(?:chapter|lecture) outline|agenda|thank you|(?:any )?questions|art connections"
    r"|answer key|(?:answers|solutions) to [\w -]*(?:exercises|problems|questions))[:?!]?",
    re.IGNORECASE,
)
_OBJECTIVES = re.compile(
    r"(?:(?:learning|chapter|lesson) (?:objectives?|outcomes|goals)|objectives|what you(?: will|.ll) learn):?"
    r"|(?:by the end of|after \w+|in|(?:up)?on completi\w+(?: of)?) this \w+,? (?:you|students?)\b.{0,40}"
    r"(?:able to|learn|will):?",
    re.IGNORECASE,
)
_OBJECTIVE = re.compile(
    r"(?:Describe|Explain|Identify|Define|Understand|Compare|List|State|Discuss|Summari[sz]e|Calculate)\b"
)
_QUESTION_BOX = re.compile(r"(?:art|visual) connection|try it|think about it|your turn", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"(?:[—―]|--) ?[A-Z]")
_LONGEST_EPIGRAPH_LINES = 6
_FOOTNOTE = re.compile(r"\[\d{1,3}\] (?:https?:|www\.|[“\"]?[^\W\d]\S* \S+ \S+ )")
_CREDIT = re.compile(
    r"\W*(?:(?:photo(?:graph)?|image|picture|illustration)s? (?:by|credits?|courtesy)\b|credits?:)"
    r"|(?:copyright )?©|copyright \d{4}|all rights reserved|isbn\b|class=\""
    r"|.{0,60}\b(?:at|on|via|from) (?:pixabay|unsplash|flickr|shutterstock|wikimedia)\S*(?: commons)?$",
    re.IGNORECASE,
)
_LONGEST_POINTER_WORDS = 26
_LINK = r"(?:https?:|www\.|\[\d{1,3}\])"
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:code|data|examples|solutions?) (?:for|in|from|used in) this (?:chapter|book|section) "
    r"(?:is|are) (?:in \S+\.\w|available)|\bdownload\w* (?:\w+ ){0,4}code\b"
    r"|\b(?:download|available|posted|read (?:more|about)|learn more)\b.*(?:https?:|www\.)"
    rf"|^(?=.*{_LINK})(?:(?:for|to) [^.]*, )?(?:watch|view|visit|click|see|explore|try|check out|go to)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Line:
    """A paragraph, or as much of one as a page has; a heading; an item; a row; a line of code."""

    pieces: Sequence[int]
    text: str
    page: int
    kind: Kind
    """Unlike a piece's, it is `HEADING` for one that the outline lacks too."""
    sections: tuple[Entry, ...]
    """Those that it lies in, the outermost first."""


def lines_of(book: LoadedBook) -> list[Line]:
    pieces = book.layout.pieces
    waiting = sorted(book.contents.entries, key=lambda entry: entry.begins)[::-1]
    starts = [n for n, piece in enumerate(pieces) if piece.opens_line]
    lines: list[Line] = []
    sections: tuple[Entry, ...] = ()
    for start, stop in pairwise([*starts, len(pieces)]):
        first, last, kind = pieces[start].quote, pieces[stop - 1].quote, pieces[start].kind
        while waiting and waiting[-1].begins < (last.page, last.end):
            entry = waiting.pop()
            sections = (*(outer for outer in sections if outer.section.level < entry.section.level), entry)
        page = book.index.pages[first.page - 1].text
        line_start = page.rfind("\n", 0, first.start) + 1
        text = page[first.start if page[line_start : first.start].strip() else line_start : last.end]
        heading = sections[-1].heading if sections else None
        if heading and (last.page, last.end) <= (sections[-1].section.first_page, heading[1]):
            kind = Kind.HEADING  # such as a chapter's number, on a line above its title
        elif kind is Kind.PROSE and text[0].isspace():
            kind = Kind.DISPLAY  # a comment in a listing
        lines.append(Line(range(start, stop), text, first.page, kind, sections))
    return [replace(line, kind=Kind.HEADING) if _heads(lines, n) else line for n, line in enumerate(lines)]


def taught(book: LoadedBook, lines: Sequence[Line]) -> list[Line]:
    """Of all the book's lines, those that explain its subject, without any sentence that points elsewhere."""
    layout = book.layout
    listed = {n for passage in book.index.passages if passage.listing for n in layout.of_passage(passage)}
    passed = {n for first in range(len(lines)) for n in range(first, first + _aside_lines(lines, first))}
    asides = {entry.section.id for entry in book.contents.entries if _is_aside(entry)}

    def explaining(line: Line) -> list[int]:
        sentences = _sentences(
            layout, [n for n in line.pieces if not (layout.pieces[n].exercise or n in listed)]
        )
        return [
            n for sentence in sentences if not _points_elsewhere(layout.text_of(sentence)) for n in sentence
        ]

    kept = [
        replace(line, pieces=[] if n in passed else explaining(line))
        for n, line in enumerate(lines)
        if asides.isdisjoint(entry.section.id for entry in line.sections)
    ]

    def labels_an_aside(n: int) -> bool:
        """As "Link to Learning" does. A section's own title stays, though its objectives go."""
        line = kept[n]
        if line.kind is not Kind.HEADING or not 0 < n < len(kept) - 1 or kept[n + 1].pieces:
            return False
        is_title = _NUMBERED.match(line.text) or _NUMBERED.fullmatch(kept[n - 1].text)
        return not is_title and layout.pieces[line.pieces[0]].kind is not Kind.HEADING

    return [line for n, line in enumerate(kept) if line.pieces and not labels_an_aside(n)]


def _sentences(layout: Layout, pieces: Sequence[int]) -> list[list[int]]:
    """A piece may end short of its sentence's end, as at a dot within a web address."""
    sentences: list[list[int]] = []
    for n in pieces:
        words = layout.pieces[n].quote.text
        if sentences and ("/" in words.split()[0] or not ends_sentence(layout.pieces[n - 1].quote.text)):
            sentences[-1].append(n)
        else:
            sentences.append([n])
    return sentences


def _points_elsewhere(sentence: str) -> bool:
    """A long one says something of its own too."""
    is_short = len(sentence.split()) <= _LONGEST_POINTER_WORDS
    return bool(_CREDIT.match(sentence) or (is_short and _POINTS_ELSEWHERE.search(sentence)))


def _heads(lines: Sequence[Line], n: int) -> bool:
    """Whether it is a heading by its looks: a few words with no stop, over prose or at the top of a slide."""
    line, before, after = lines[n], lines[n - 1] if n else None, lines[n + 1] if n + 1 < len(lines) else None
    text = line.text
    if line.kind is not Kind.DISPLAY or len(text.split()) > _LONGEST_HEADING_WORDS:
        return False
    if CODE.search(text) or is_caption(text) or text.endswith(","):
        return False
    if _NUMBERED.match(text):
        return before is None or before.page < line.page or not before.text.endswith(":")
    if not text[0].isalpha() or text[0].islower() or after is None:
        return False
    if before is None or _NUMBERED.fullmatch(before.text):
        return True
    if before.page < line.page and before.kind is not Kind.PROSE:
        return after.kind is Kind.ITEM or after.text[0].isupper()
    follows_a_stop = ends_sentence(before.text) or before.kind in (Kind.ITEM, Kind.HEADING)
    return follows_a_stop and after.kind in (Kind.PROSE, Kind.ITEM) and not after.text[0].islower()


def _is_aside(entry: Entry) -> bool:
    return entry.is_apparatus or bool(_ASIDE.fullmatch(entry.name) or _OBJECTIVES.fullmatch(entry.name))


def _aside_lines(lines: Sequence[Line], first: int) -> int:
    """How many lines an aside has, if one begins at this line."""
    line = lines[first]
    rest = takewhile(
        lambda other: other.sections is line.sections, (lines[n] for n in range(first + 1, len(lines)))
    )
    if _OBJECTIVES.fullmatch(line.text):
        return 1 + len(list(takewhile(_is_objective, rest)))
    if line.kind is not Kind.PROSE and line.text[0].isupper() and _ASIDE.fullmatch(line.text):
        return 1 + len(list(takewhile(lambda other: other.kind is not Kind.HEADING, rest)))
    if _QUESTION_BOX.fullmatch(line.text):
        return 1 + len(
            list(takewhile(lambda other: other.text.endswith("?") or other.kind is Kind.ITEM, rest))
        )
    if _FOOTNOTE.match(line.text):
        return 1 + len(
            list(takewhile(lambda other: other.page == line.page and other.text[0].islower(), rest))
        )
    if first and lines[first - 1].kind is Kind.HEADING and line.kind is not Kind.HEADING:
        return _epigraph_lines(lines[first : first + _LONGEST_EPIGRAPH_LINES])
    return 0


def _is_objective(line: Line) -> bool:
    is_listed = line.kind in (Kind.ITEM, Kind.DISPLAY) and not CODE.search(line.text)
    return is_listed or bool(_OBJECTIVE.match(line.text) or _OBJECTIVES.fullmatch(line.text))


def _epigraph_lines(opening: Sequence[Line]) -> int:
    """Up to the name of whoever is quoted. Speech may open with a dash too, but it ends with a stop."""
    for n, line in enumerate(opening):
        if line.sections is not opening[0].sections:
            break
        if _ATTRIBUTION.match(line.text) and not ends_sentence(line.text):
            return n + 1
    return 0
