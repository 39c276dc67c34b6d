"""Whole files with the faults of real ones: no bookmarks, a garbled font, turned pages, age, encryption."""

import pytest

from tests import books
from tests.library.typesetting import UNICODE, Text, column, edited, scanned, typeset

PROSE = " ".join(books.FILLER)


def test_a_textbook_without_bookmarks_or_labels_gets_both(read):
    def page(n):
        chapter, within = divmod(n - 1, 2)
        heading = [Text(f"Chapter {chapter + 1}", y=110, size=20), Text(books.island(n), y=145, size=24)]
        code = [Text(line, x, 400 + 12 * row, 10, "Courier") for row, (x, line) in enumerate(listing)]
        return [*(code if within else heading), *column(books.page_text(n), y=190), Text(str(n), 300, 770)]

    listing = [(72, "def mean(n, m):"), (72 + 24, "for j in range(m):"), (72 + 48, "xs = draw(n)")]
    front = [[*column(PROSE), Text(number, 300, 770)] for number in ("i", "ii", "iii", "iv")]
    document = read(typeset(*front, *map(page, range(1, 29))))
    assert document.pages[15].label == "12"
    assert "\n    for j in range(m):\n        xs = " in document.pages[15].text
    chapters = [
        h.title.split()[1] for h in document.outline if h.level == 1 and h.title.startswith("Chapter")
    ]
    assert chapters == [str(n) for n in range(1, 15)]
    assert document.warnings == []


def test_a_garbled_book_is_reported(read):
    garbled = column("".join(chr(ord(c) + 127) if c.isalpha() else c for c in PROSE), font=UNICODE)
    assert "garbled on pages 1-3" in read(typeset(garbled, garbled, garbled, column(PROSE))).warnings[0]


def test_arabic_is_not_reversed_on_any_side(read, printed):
    def turn(writer):
        for quarter, page in enumerate(writer.pages):
            page.rotate(90 * quarter)

    sheets = ["<p dir=rtl style=\"font-family: 'DejaVu Sans'\">حبيبي في المنارة</p>"] * 4
    assert ["حبيبي في" in page.text for page in read(edited(printed(*sheets), turn)).pages] == [True] * 4


def test_a_crooked_scan_is_read_with_its_hyphens_joined(read, tesseract):
    lines = ["The keeper waited for the ferry, and it was min-", "utes and minutes before the bell was rung."]
    (page,) = read(scanned(typeset(column([*lines, *books.FILLER])), 0.7), ocr=tesseract).pages
    assert "it was minutes and minutes" in page.text


@pytest.mark.parametrize("password", [None, "sesame"])
def test_aes_256_is_read(read, password):
    locked = edited(books.book(1), lambda pdf: pdf.encrypt(password or "", "owner", algorithm="AES-256"))
    (page,) = read(locked, password=password).pages
    assert books.fact(1) in page.text
