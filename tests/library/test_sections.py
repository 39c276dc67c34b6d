"""A section begins at its heading and ends at the next, wherever on a page those are."""

import io
import random

import docx
import pytest
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from app.books.contents import Contents
from app.books.spans import Span
from app.library.reading.document import PageText
from app.library.reading.outline import Opening, outline_of
from app.library.saving import passage_spans
from app.library.tables import Page
from tests import books
from tests.indexes import sections_of
from tests.library.typesetting import epub

PARTS = [
    (1, "Tides", "The moon pulls the sea twice in each day."),
    (2, "Springs", "They follow the full moon and run highest."),
    (2, "Neaps", "They are the weakest of the whole month."),
    (1, "Winds", "The trades blow steadily from the east."),
]
HTML = "".join(f"<h{level}>{title}</h{level}><p>{text}</p>" for level, title, text in PARTS)


def word():
    document, file = docx.Document(), io.BytesIO()
    for level, title, text in PARTS:
        document.add_heading(title, level)
        document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


def pdf():
    lines = [line for _, title, text in PARTS for line in (title, text)]
    return books.pdf(["\n".join(lines)], outline=[(title, level, 1) for level, title, _ in PARTS])


def own_texts(document):
    pages = [Page(page=n, text=page.text) for n, page in enumerate(document.pages, start=1)]
    spans = {heading.title: Span.of_section(heading) for heading in document.outline}
    return {
        title: " ".join(" ".join(span.text_of(pages[n - 1]) for n in span.pages).split())
        for title, span in spans.items()
    }


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.pdf", pdf),
        ("a.docx", word),
        ("a.html", HTML.encode),
        ("a.epub", lambda: epub([HTML])),
        ("a.md", lambda: "\n\n".join(f"{'#' * n} {title}\n\n{text}" for n, title, text in PARTS).encode()),
    ],
)
def test_a_section_holds_its_own_text_and_no_neighbours(read, name, make):
    tides, springs, neaps, winds = (f"{title} {text}" for _, title, text in PARTS)
    assert own_texts(read(make(), name)) == {
        "Tides": f"{tides} {springs} {neaps}",
        "Springs": springs,
        "Neaps": neaps,
        "Winds": winds,
    }


def pointing(pages, bookmarks):
    """Each line is 40 points under the last. A bookmark has its title, and the page and line it points at."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=A4)
    for page, lines in enumerate(pages, start=1):
        for n, line in enumerate(lines):
            canvas.drawString(72, 760 - 40 * n, line)
        for title, _, line in (each for each in bookmarks if each[1] == page):
            canvas.bookmarkHorizontalAbsolute(title, 772 - 40 * line, left=72)
            canvas.addOutlineEntry(title, title)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_a_bookmark_is_followed_where_its_title_is_printed_twice_or_not_at_all(read):
    pages = [
        ["Tides", "Neaps", "That is what comes next.", "Neaps", "They are weak.", "On gales", "They blow."],
        ["Fog", "It is thick."],
    ]
    document = read(pointing(pages, [("Tides", 1, 0), ("Neaps", 1, 3), ("Storms", 1, 5), ("Fog", 1, 15)]))
    assert own_texts(document) == {
        "Tides": "Tides Neaps That is what comes next.",
        "Neaps": "Neaps They are weak.",
        "Storms": "On gales They blow.",
        "Fog": "Fog It is thick.",
    }
    assert document.outline[1].top == pytest.approx((A4[1] - 650) / A4[1], abs=0.01)


@pytest.mark.parametrize(
    ("title", "printed", "called"),
    [
        ("Tides", "Tides", "Tides"),
        ("Tides", "Chapter 3\nTides", "Chapter 3. Tides"),
        ("Chapter 3: Tides", "3 | TIDES", "Chapter 3. Tides"),
        ("Spring and neap tides", "2.1. Spring and\nneap tides", "2.1 Spring and neap tides"),
        ("II Tides", "Part II\nTides", "Part 2. Tides"),
        ("The first tide", "The ﬁrst tide", "The first tide"),
        ("X rays", "7.8 X rays", "7.8 X rays"),
        ("1984", "1984", "1984"),
    ],
)
def test_a_heading_is_found_as_it_is_printed(title, printed, called):
    text = f"{title} is a phrase that opens this sentence.\n{printed}\nThe moon pulls the sea."
    (entry,) = Contents(sections_of([text], [(title, 1, 1)]), [Page(page=1, text=text)]).entries
    assert (text[slice(*entry.heading)], entry.title) == (printed, called)


def test_sections_divide_any_book_and_no_passage_lies_in_two():
    chance = random.Random(0)
    for _ in range(100):
        pages, openings = [], []
        for page in range(1, 4):
            lines = []
            for _ in range(chance.randrange(12)):
                if chance.random() < 0.3:
                    openings.append(Opening(chance.choice(["Ebb", "Flow"]), 1, page))
                    lines.append(openings[-1].title)
                else:
                    lines.append(chance.choice([*books.FILLER, "• a point with no stop", "| a | b |"]))
            pages.append(PageText(label="", text="\n".join(lines)))
        outline = outline_of(openings, pages)
        passages = [
            Span(range(n, n + 1), None, start, end) for n, start, end in passage_spans(pages, outline)
        ]
        for passage in passages:
            in_front = not outline or (passage.pages[0], passage.end) <= (
                outline[0].first_page,
                outline[0].start,
            )
            assert sum(Span.of_section(each).covers(passage) for each in outline) == (not in_front)
        assert [pages[each.first_page - 1].text[each.start : each.heading_end] for each in outline] == [
            each.title for each in openings
        ]
