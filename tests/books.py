"""Made-up books as real PDFs. Page n holds one fact that no other page does."""

import io
import random
import textwrap

from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

FILLER = [
    "The tide came in over the flat sands before noon.",
    "Gulls followed the boats back to the quay.",
    "Rope and tar were stored in a shed behind the chapel.",
    "In winter the road along the cliff was often closed.",
    "Nets were mended on the green when the wind dropped.",
    "A bell was rung whenever fog lay on the water.",
    "The ferry ran twice a day in fair weather.",
]


def island(page):
    syllables = ["bar", "dor", "fen", "gul", "kir", "lom", "nav", "pol", "rux", "tam"]
    return "".join(syllables[int(digit)] for digit in f"{page:03}").capitalize()


def fact(page):
    return f"The lighthouse on {island(page)} is {20 + page} metres tall."


def question(page):
    return f"How tall is the lighthouse on {island(page)}?"


def page_text(page):
    filler = random.Random(page).choices(FILLER, k=16)
    return " ".join([*filler[:5], fact(page), *filler[5:]])


def pdf(pages, *, title=None, head=None, first_number=None, outline=(), password=None):
    """`pages` are texts, in which a newline starts a line; None is a page with only a drawing.

    `outline` holds (title, level from 1, page).
    """
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=A4, invariant=True, encrypt=password)
    canvas.setTitle(title or "untitled")
    for page, text in enumerate(pages, start=1):
        if head:
            canvas.drawString(72, 800, head)
        if text is None:
            canvas.circle(300, 400, 100, fill=1)
        lines = [line for paragraph in (text or "").split("\n") for line in textwrap.wrap(paragraph, 75)]
        for row, line in enumerate(lines):
            canvas.drawString(72, 760 - 15 * row, line)
        if first_number is not None:
            canvas.drawString(300, 40, str(first_number + page - 1))
        canvas.bookmarkPage(f"page{page}")
        canvas.showPage()
    for n, (name, level, page) in enumerate(outline):
        canvas._destinations[f"entry{n}"] = canvas._destinations[f"page{page}"]
        canvas.addOutlineEntry(name, f"entry{n}", level - 1)
    canvas.save()
    return buffer.getvalue()


def book(page_count, **options):
    return pdf([page_text(page) for page in range(1, page_count + 1)], **options)


# At the tiny decoder's ceiling these take whole_book, refrag and retrieval.
SMALL = book(3, title="Three Lighthouses")
MEDIUM = book(20, outline=[("North", 1, 1), ("Coves", 2, 2), ("Cliffs", 2, 4), ("South", 1, 11)])
LARGE = book(120)
CHAPTERS = book(
    14,
    first_number=101,
    outline=[("Preface", 1, 1), ("North", 1, 2), ("Coves", 2, 3), ("East", 1, 4), ("South", 1, 6)],
)
