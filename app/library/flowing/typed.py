"""Find the paragraphs and chapters of plain text, from how it was typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from app.clean_text import one_line, storable
from app.library.flowing.manuscript import Manuscript, PageStart, Paragraph, Piece, SectionStart
from app.library.reading.outline import CHAPTER, LONGEST_TITLE, PART, among_chapters, names_division
from app.library.text import ends_sentence, is_unspaced

_BLANK_LINES = re.compile(r"\n{2,}")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_ITEM = re.compile(r"[-*•] |\d{1,2}[.)] ")
_COLUMNS = re.compile(r"\S(\t| {3,})\S")
_TITLE_FIELD = re.compile(r"^(?:# )?Title: +(\S.*)$", re.MULTILINE)
_HEADER_CHARACTERS = 2000
_NARROWEST_WRAP, _WIDEST_WRAP = 30, 132
_FULL = 0.9
_SHORTEST_CHAPTER = 100
_PART_LEVEL, _CHAPTER_LEVEL, _SECTION_LEVEL = 0, 1, 2


def read_typed(text: str) -> Manuscript:
    """A form feed starts a page."""
    pages = [[line.rstrip() for line in storable(page).splitlines()] for page in text.split("\f")]
    widths = sorted(len(line) for lines in pages for line in lines if line)
    margin = widths[len(widths) * 9 // 10] if widths else 0
    paged = sum(map(any, pages)) > 1
    pieces: list[Piece] = []
    for number, lines in enumerate(pages, start=1):
        if paged:
            pieces.append(PageStart(str(number)))
        for block in _BLANK_LINES.split("\n".join(lines).strip("\n")):
            pieces += _pieces(block.split("\n"), margin) if block else []
    title = _TITLE_FIELD.search(text[:_HEADER_CHARACTERS])
    return Manuscript(
        _with_sections_under_chapters(_without_contents(pieces)), one_line(title[1]) if title else None
    )


def _pieces(lines: list[str], margin: int) -> Iterator[Piece]:
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1].strip()) and len(lines[0]) <= LONGEST_TITLE:
        yield SectionStart(one_line(lines[0]), _CHAPTER_LEVEL if "=" in lines[1] else _SECTION_LEVEL)
        yield Paragraph(one_line(lines[0]))
        lines = lines[2:]
    for paragraph in _unwrapped(lines, margin):
        title = one_line(paragraph).lstrip("# ")
        if names_division(title):
            subtitle = one_line(lines[1]) if len(lines) == 2 and paragraph == lines[0] else ""
            if CHAPTER.fullmatch(title.rstrip(".:")) and not ends_sentence(subtitle):
                title = f"{title} {subtitle[:LONGEST_TITLE]}".strip()
            yield SectionStart(title, _PART_LEVEL if PART.match(title) else _CHAPTER_LEVEL)
        yield Paragraph(paragraph)


def _unwrapped(lines: Sequence[str], margin: int) -> list[str]:
    """Join the lines that ended only because they reached the margin."""
    paragraphs = [[line] for line in lines[:1]]
    for line, following in pairwise(lines):
        words = following.lstrip()
        full = len(line) + 1 + len(words.partition(" ")[0]) > _FULL * margin
        unspaced = is_unspaced(line[-1]) and is_unspaced(words[0])
        indented = len(following) - len(words) > len(line) - len(line.lstrip()) and not _ITEM.match(
            line.lstrip()
        )
        own_line = indented or _ITEM.match(words) or _COLUMNS.search(line) or names_division(line.strip())
        if full and _NARROWEST_WRAP <= margin <= _WIDEST_WRAP and not own_line:
            paragraphs[-1] += ["" if unspaced else " ", words]
        else:
            paragraphs.append([following])
    return ["".join(parts) for parts in paragraphs]


def _with_sections_under_chapters(pieces: list[Piece]) -> list[Piece]:
    under = among_chapters([piece.title if isinstance(piece, SectionStart) else "" for piece in pieces])
    return [
        SectionStart(piece.title, _SECTION_LEVEL) if is_under and isinstance(piece, SectionStart) else piece
        for piece, is_under in zip(pieces, under, strict=True)
    ]


def _without_contents(pieces: list[Piece]) -> list[Piece]:
    """A title next to another, with no text between, is only being listed if it comes again later."""
    marks: dict[int, str] = {}
    lengths: list[int] = []
    for n, piece in enumerate(pieces):
        if isinstance(piece, SectionStart) and (
            mark := CHAPTER.match(piece.title) or PART.match(piece.title)
        ):
            marks[n] = mark[0].lower()
            lengths.append(-len(piece.title))
        elif isinstance(piece, Paragraph) and lengths:
            lengths[-1] += len(piece.text)
    last_place = {name: n for n, name in marks.items()}
    listed: set[int] = set()
    after_entry = False
    for (n, name), length in zip(marks.items(), lengths, strict=True):
        # The last entry has the preface under it, and is known by the entry before.
        if last_place[name] > n and (length < _SHORTEST_CHAPTER or after_entry):
            listed.add(n)
        after_entry = n in listed and length < _SHORTEST_CHAPTER
    return [piece for n, piece in enumerate(pieces) if n not in listed]
