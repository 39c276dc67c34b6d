"""Cut a manuscript into pages: where the printed edition does if it says, and else by length."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from app.errors import UnreadableBookError
from app.library.flowing.manuscript import PageStart, Paragraph, Piece, SectionStart
from app.library.marks import Mark
from app.library.reading.document import Heading, PageText
from app.library.reading.outline import Opening, outline_of
from app.library.rows import is_header, is_row
from app.library.text import CharRange, sentences

PAGE_CHARACTERS = 2400
_LONGEST_PRINTED_PAGE = 4 * PAGE_CHARACTERS
_TITLE_CHARACTERS = 200


@dataclass
class _Page:
    label: str | None
    lines: list[str] = field(default_factory=list)
    length: int = 0
    marks: list[Mark] = field(default_factory=list)

    def add(self, paragraph: Paragraph, start: int, end: int) -> None:
        self.marks += filter(None, (mark.within(start, end, self.length) for mark in paragraph.marks))
        self.lines.append(paragraph.text[start:end])
        self.length += end - start + 1


def paginate(
    pieces: Sequence[Piece], max_pages: int, *, title_page: bool
) -> tuple[list[PageText], list[Heading]]:
    """Without printed pages each chapter starts a page, so that its pages hold nothing else.

    Without a `title_page`, the first chapter follows the title on its page.
    """
    printed = any(isinstance(piece, PageStart) for piece in pieces)
    room = _LONGEST_PRINTED_PAGE if printed else PAGE_CHARACTERS
    chapter_level = _chapter_level(pieces)
    pages, openings = [_Page(None)], list[Opening]()
    waiting: list[SectionStart] = []
    header: Paragraph | None = None

    def turn_page(label: str | None) -> None:
        if len(pages) == max_pages:
            raise too_long(max_pages)
        pages.append(_Page(label))

    for piece in pieces:
        match piece:
            case PageStart(label) if pages[-1].lines:
                turn_page(label)
            case PageStart(label):
                pages[-1].label = label
            case SectionStart(_, level):
                no_room = pages[-1].length > room - _TITLE_CHARACTERS
                is_first = all(opening.level < chapter_level for opening in openings[-1:])
                only_title = is_first and not title_page and pages[-1].length < _TITLE_CHARACTERS
                if pages[-1].lines and not (printed or only_title) and (level <= chapter_level or no_room):
                    turn_page(None)
                waiting.append(piece)
            case Paragraph(text):
                header = (header or piece) if is_row(text) else None
                for start, end in _parts(text):
                    if pages[-1].length > _TITLE_CHARACTERS and pages[-1].length + end - start > room:
                        turn_page(pages[-1].label)
                    page = pages[-1]
                    openings += [Opening(s.title, s.level, len(pages), start=page.length) for s in waiting]
                    waiting.clear()
                    if header and header is not piece and not page.lines and is_header(header.text):
                        page.add(header, 0, len(header.text))
                    page.add(piece, start, end)

    if not pages[-1].lines:
        pages.pop()
    texts = [
        PageText(label=page.label or str(n), text="\n".join(page.lines), marks=page.marks)
        for n, page in enumerate(pages, start=1)
    ]
    return texts, outline_of(openings, texts)


def too_long(max_pages: int) -> UnreadableBookError:
    return UnreadableBookError(
        f"The text fills more than the limit of {max_pages:,} pages. Split it, or raise BOOKWARM_MAX_PAGES."
    )


def _chapter_level(pieces: Sequence[Piece]) -> int:
    """The highest that occurs more than once. A lone heading above it is the book's title."""
    levels = Counter(piece.level for piece in pieces if isinstance(piece, SectionStart))
    return min((level for level, count in levels.items() if count > 1), default=0)


def _parts(text: str) -> Iterator[CharRange]:
    """A paragraph that is longer than a page is cut between sentences."""
    start = end = 0
    if len(text) > PAGE_CHARACTERS and not is_row(text):
        for next_start, next_end in sentences(text):
            if next_end - start > PAGE_CHARACTERS and end > start:
                yield start, end
                start = text.rfind("\n", end, next_start) + 1 or next_start  # Code keeps its indent.
            end = next_end
    yield start, len(text)
