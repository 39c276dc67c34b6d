"""Read a PDF into a `Document`. Call it only in a process of its own: see `app.library.reading.sandbox`."""

from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import accumulate, pairwise

import numpy as np

from app.errors import UnreadableBookError
from app.library import boxes
from app.library.kinds import Verdict
from app.library.listings import contents_entry, is_listing
from app.library.marks import Mark
from app.library.notation import unread
from app.library.pdf.bookmarks import mended
from app.library.pdf.contents import from_contents
from app.library.pdf.figures import with_figures
from app.library.pdf.headings import Headings, from_tags
from app.library.pdf.ligatures import spell_ligatures
from app.library.pdf.lines import Line, Sheet, body_size
from app.library.pdf.margins import strip_margins
from app.library.pdf.notes import mark_notes
from app.library.pdf.notices import page_warnings
from app.library.pdf.opening import open_pdf
from app.library.pdf.order import Block, reading_order
from app.library.pdf.overleaf import join_tables
from app.library.pdf.pages import ReadPage, read_pages
from app.library.pdf.prose import is_fixed_width, set_page
from app.library.pdf.spelling import Spelling
from app.library.pdf.spreads import leaves_of
from app.library.pdf.structure import read_structure
from app.library.pdf.verdicts import Trouble
from app.library.reading.document import Document, PageText, ReadingPausedError, ReadRequest
from app.library.reading.outline import Opening, names_division, outline_of

_DAMAGED = unread("a damaged page")
_READING_SHARE = 0.8
_TYPEWRITTEN = 0.8
_OCR_SIZE_ERROR = 1.25
_CONTENTS_WITHIN = 1 / 3


def extract(request: ReadRequest, report: Callable[[float], None]) -> Document:
    with closing(open_pdf(request)) as pdf, request.path.open("rb") as file:
        structure = read_structure(file, request.password, len(pdf))
        read = read_pages(pdf, request, lambda done: report(_READING_SHARE * done), layered=structure.layered)
    sheets, warnings = [page.judged.sheet for page in read], page_warnings([page.judged for page in read])
    lines = [line for sheet in sheets for line in sheet.lines]
    size, typewritten = body_size(lines), sum(map(is_fixed_width, lines)) > _TYPEWRITTEN * len(lines)

    spreads = leaves_of(sheets, size)
    leaves = [leaf for spread in spreads for leaf in spread]
    printed_labels = strip_margins(leaves, size)
    spelling = _mend_words(leaves, size, [line for page in read for f in page.figures for line in f.words])
    layouts = [reading_order(leaf.lines) for leaf in leaves]
    spelling.join_across_pages(layouts)
    join_tables(layouts)

    pages, page_layouts = [], []
    for n, (first, last) in enumerate(pairwise(accumulate(map(len, spreads), initial=0))):
        page_layouts.append([block for layout in layouts[first:last] for block in layout])
        blocks = page_layouts[n] + [[line] for leaf in spreads[n] for line in leaf.sideways]
        label = (structure.labels and structure.labels[n]) or "–".join(printed_labels[first:last])
        pages.append(_page_text(read[n], blocks, label, spelling, typewritten=typewritten))
    pages_read = next((n for n, page in enumerate(read) if page.waiting), None)
    if all(page.text in ("", _DAMAGED) for page in pages):
        if pages_read is not None:
            raise ReadingPausedError
        cause = " ".join([*warnings, "Then upload the file again."]) if warnings else "Its pages are blank."
        raise UnreadableBookError(f"The PDF has no text. {cause}")

    openings = mended(structure.all_bookmarks, pages)
    if len(openings) < 2:  # A lone bookmark is often just the file's name.
        inferred = _infer_sections(read, page_layouts, pages, size)
        openings = inferred if len(inferred) > 2 * len(openings) else openings
    document = Document(
        title=structure.title,
        pages=pages,
        outline=outline_of(openings, pages),
        warnings=structure.warnings + warnings,
        pages_read=pages_read,
    )
    if pages_read is not None:
        raise ReadingPausedError(document)
    return document


def _mend_words(sheets: Sequence[Sheet], size: float, in_figures: Sequence[Line]) -> Spelling:
    spelling = Spelling(sheets)
    everything = [*(line for sheet in sheets for line in sheet.lines + sheet.sideways), *in_figures]
    spell_ligatures(everything, spelling.knows)
    for sheet in sheets:
        spelling.close_up(sheet)
        spelling.attach_drop_caps(sheet)
        mark_notes(sheet.lines, size)
    return spelling


def _page_text(
    page: ReadPage, blocks: list[Block], label: str, spelling: Spelling, *, typewritten: bool
) -> PageText:
    judged = page.judged
    if judged.trouble is Trouble.DAMAGED:
        gap = Mark(kind="unread", start=0, end=len(_DAMAGED))
        return PageText(label=label, text=_DAMAGED, verdict=judged.verdict, marks=[gap])
    placed, line_numbers = set_page(blocks, spelling, typewritten=typewritten or judged.ocr)
    placed, marks, insertions = with_figures(placed, page.figures)
    for at, length in insertions:
        line_numbers = np.insert(line_numbers, at, [line_numbers.max() + 1] * length)
    only_margins = judged.verdict == Verdict.TEXT and not placed.text
    return PageText(
        label=label,
        text=placed.text,
        verdict=Verdict.BLANK if only_margins else judged.verdict,
        ocr=judged.ocr,
        boxes=boxes.pack(judged.sheet.as_displayed(placed.boxes), line_numbers),
        marks=marks,
    )


def _infer_sections(
    read: Sequence[ReadPage], layouts: Sequence[list[Block]], pages: Sequence[PageText], size: float
) -> list[Opening]:
    lines = [[line for block in layout for line in block] for layout in layouts]
    if sum(page.ocr for page in pages) > len(pages) / 2:
        size *= _OCR_SIZE_ERROR
    listed = [is_listing(page.text, len(pages)) for page in pages]
    lettered = [
        [(line, page.lettering.words(line)) for line in (_listing_title(own) if is_listed else own)]
        for page, own, is_listed in zip(read, lines, listed, strict=True)
    ]
    if tagged := from_tags(lettered, [page.tags for page in read]):
        return tagged
    headings = Headings(lettered, size)
    contents = [
        own if listed[n] and n <= _CONTENTS_WITHIN * len(pages) else [] for n, own in enumerate(lines)
    ]
    return headings.by_name() or from_contents(contents, pages) or headings.by_style()


def _listing_title(lines: list[Line]) -> list[Line]:
    return [line for line in lines[:1] if not contents_entry(line.text) and not names_division(line.text)]
