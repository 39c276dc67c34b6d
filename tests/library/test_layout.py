"""From what a PDF draws to what a reader would say that it reads."""

import os
import random
import re
import zlib
from itertools import chain, zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf.generic import RectangleObject

from app.clean_text import storable
from app.library.boxes import highlight
from app.library.pdf.garbling import is_garbled
from app.library.pdf.mending import spell_out, tidy
from app.library.pdf.placed import Placed
from tests import books
from tests.library.typesetting import JAPANESE, UNICODE, Text, box, column, edited, pictures, rule, typeset

FIRST, SECOND, THIRD = (books.page_text(n) for n in (1, 2, 3))
SCRAWLS = int(os.environ.get("FUZZ_EXAMPLES", 10))


def test_line_end_hyphens_follow_the_books_own_spelling(text_of):
    lines = [
        "A well-known \ufb01rm of the town made use of some very well-",
        "known and long forgotten, though rather o\ufb03cious, tech-",
        "niques that had come down to it from the earliest Anglo-",
        "Saxons.",
    ]
    assert text_of(*column(lines, font=UNICODE)) == (
        "A well-known firm of the town made use of some very well-known and long forgotten, "
        "though rather officious, techniques that had come down to it from the earliest Anglo-Saxons."
    )


def test_a_word_cut_by_a_page_break_is_whole_on_the_first_page(read):
    pages = read(typeset(column("They built the light-"), column("house on a rock."))).pages
    assert [page.text for page in pages] == ["They built the lighthouse", "on a rock."]


@pytest.mark.parametrize(
    ("cap", "rest", "opening"), [("T", "he", "The"), ("A", "bell", "A bell"), ("A", "fter", "After")]
)
@pytest.mark.parametrize("drawn_last", [False, True])
def test_a_drop_cap_rejoins_its_word(text_of, cap, rest, opening, drawn_last):
    ending = (
        "night came in over the flat sands, and in the dark we all heard the bell that was rung for boats."
    )
    parts = [[Text(cap, 72, 128, size=46)], column(f"{rest} {ending}", x=106, characters=40)]
    assert text_of(*chain(*(parts[::-1] if drawn_last else parts))) == f"{opening} {ending}"


def test_an_accent_drawn_over_a_letter_belongs_to_it(text_of):
    assert text_of(Text("caf", 72), Text("´", 88), Text("e", 86.7), Text("and `x`", 96)) == "café and `x`"


@pytest.mark.parametrize("order", ["columns", "right first", "rows", "rows that do not line up"])
def test_columns_are_read_in_turn_however_they_are_drawn(text_of, order):
    left, right = column(FIRST, 50, characters=45), column(SECOND, 320, 105 if "not" in order else 100, 45)
    drawn = {"columns": left + right, "right first": right + left}.get(order)
    drawn = drawn or list(filter(None, chain(*zip_longest(left, right))))
    assert text_of(*drawn, Text("Two Coasts Compared", 180, 60, size=20)).split() == (
        f"Two Coasts Compared {FIRST} {SECOND}".split()
    )


def test_a_sidebar_does_not_cut_a_paragraph(text_of):
    body, note = column(FIRST, characters=60), "Spring tides come twice in a month, at new and full moon."
    assert text_of(*body[:4], *column(note, 450, 150, 20), *body[4:]).split() == f"{FIRST} {note}".split()


def test_code_keeps_its_lines_and_indents(text_of):
    code = [(0, "def height(tower):"), (4, "for floor in tower:"), (8, "yield floor"), (0, "}")]
    listing = [Text(line, 90 + 6 * n, 130 + 14 * row, 10, "Courier") for row, (n, line) in enumerate(code)]
    prose = "The tide came in over the flat sands before noon and the boats went out with it, as this shows:"
    assert text_of(*column(prose), *listing).split("\n") == [prose, *(" " * n + line for n, line in code)]


@pytest.mark.parametrize("markers", ["a. b. c.", "9) 10) 11)", "(ii) (iii) (iv)"])
def test_items_that_fill_their_lines_keep_them(text_of, markers):
    items = [
        f"{marker} from an area with little salt in it to one that has more" for marker in markers.split()
    ]
    assert text_of(*column(items)).split("\n") == items


def test_a_table_keeps_its_rows(text_of):
    rows = [
        (f"the lighthouse on the isle of {books.island(n)}", f"was built of grey stone in year {n}")
        for n in range(6)
    ]
    cells = [
        Text(cell, 72 + 250 * x, 100 + 14 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)
    ]
    assert text_of(*cells).split("\n") == [f"| {name} | {built} |" for name, built in rows]


def test_a_table_of_contents_is_not_taken_for_two_columns(text_of):
    titles = [f"{n}.1 the lighthouse on {books.island(n)}" for n in range(1, 7)]
    rows = zip(column(titles), column([f"{'. ' * 40}{n}" for n in range(1, 7)], x=260), strict=True)
    assert text_of(*chain(*rows)).split("\n") == [f"{title} … {n}" for n, title in enumerate(titles, start=1)]


def test_japanese_lines_are_joined_without_spaces(text_of):
    prose = "灯台は島の北にあり、高さは二十メートルもあります。"
    prose += "冬になると崖沿いの道はしばしば閉鎖されてしまいます。"
    assert text_of(*column([prose[:20], prose[20:40], prose[40:]], font=JAPANESE)) == prose


def test_shaped_arabic_comes_out_as_letters_in_reading_order(text_of):
    shaped = "\ufeb3\ufefc\ufee1 \ufecb\ufee0\ufef4\ufedc\ufee2"
    assert text_of(Text(shaped[::-1], font=UNICODE)) == "سلام عليكم"


def test_heads_that_change_with_the_chapter_go_and_titles_stay(read):
    def page(n, chapter, *more):
        margins = [
            Text(chapter, y=50, size=9),
            Text(f"Page {n + 40} of 99", 280, 770),
            Text("Harbour Press", 30, 500, angle=90),
        ]
        return [*column(books.page_text(n), y=130), *margins, *more]

    pages = [page(n, "Tides" if n < 8 else f"Winds {books.island(n)}") for n in range(1, 10)]
    opening = [Text("Tides", size=24), *column(books.page_text(0), y=130)]
    document = read(typeset(opening, *pages))
    assert [p.text.split() for p in document.pages[1:]] == [books.page_text(n).split() for n in range(1, 10)]
    assert document.pages[0].text.startswith("Tides\n")
    assert [p.label for p in document.pages] == [str(n) for n in range(40, 50)]


def test_roman_and_arabic_numbers_are_inferred_and_gaps_filled(read):
    printed = ["", "ii", "iii", "iv", "", "2", "3", "", "5", ""]
    pages = [[*column(books.page_text(n)), Text(number, 300, 770)] for n, number in enumerate(printed)]
    assert [p.label for p in read(typeset(*pages)).pages] == ["i", "ii", "iii", "iv", *"123456"]


def test_the_content_of_sparse_pages_is_not_taken_for_margins(read):
    slides = [[f"The answer on card {n}", "Remember this"] for n in range(1, 9)]
    pages = read(typeset(*([Text(a, y=60), Text(b, y=760)] for a, b in slides))).pages
    assert [page.text.split("\n") for page in pages] == slides


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("angle", [0, 90])
def test_a_highlight_covers_its_words_on_the_page_as_displayed(read, rotation, angle):
    def turn_and_crop(writer):
        writer.pages[0].rotate(rotation).cropbox = RectangleObject([40, 90, 570, 700])

    def page(wanted):
        lines = ["Gulls followed the boats.", wanted, "The ferry ran twice a day."]
        places = [(100 + 30 * n, 500) if angle else (100, 300 + 30 * n) for n in range(3)]
        return edited(
            typeset([Text(t, *at, angle=angle) for t, at in zip(lines, places, strict=True)]), turn_and_crop
        )

    wanted = "A bell was rung."
    (stored,) = read(page(wanted)).pages
    assert stored.text.split() == f"Gulls followed the boats. {wanted} The ferry ran twice a day.".split()
    start = stored.text.index(wanted)
    ((x, y, width, height),) = highlight(stored.boxes, start, start + len(wanted))

    ink = np.asarray(*pictures(page(wanted))) != np.asarray(*pictures(page("")))
    rows, columns = np.nonzero(ink)
    drawn = np.array([columns.min(), rows.min(), columns.max(), rows.max()])
    assert np.array([x, y, x + width, y + height]) * (ink.shape[::-1] * 2) == pytest.approx(drawn, abs=5)


def test_a_highlight_has_a_rectangle_for_each_line(read):
    lines = column(FIRST)
    (page,) = read(typeset(lines)).pages
    assert len(highlight(page.boxes, 0, len(page.text))) == len(lines)
    assert highlight(page.boxes, 3, 4) == highlight(page.boxes, 9, 9) == []


@pytest.mark.parametrize("seed", range(12))
def test_no_letter_is_lost_or_invented_whatever_the_layout(text_of, seed):
    rng = random.Random(seed)
    texts = [
        text
        for y in rng.sample(range(60, 700, 70), 6)
        for x in rng.sample([40, 320], rng.randint(1, 2))
        for text in column(rng.choice(books.FILLER), x, y, rng.randint(15, 30), size=rng.choice([8, 11, 13]))
    ]
    rng.shuffle(texts)
    assert sorted(text_of(*texts).split()) == sorted(" ".join(text.text for text in texts).split())


@pytest.mark.parametrize("seed", range(SCRAWLS))
def test_any_scrawl_of_signs_and_rules_gives_storable_text_with_its_boxes(read, seed):
    rng = random.Random(seed)
    words = [*"x2∑√(]=−¯|éﬁ¹", "10", "لا", "سلام", "lim", "a-", "Figure 1.", "T H E E N D", "1 It is."]

    def anything(x, y):
        across, down = rng.choice([(0, 0), (0, 0), (4, 0), (20, 0), (90, 0), (0, 30), (60, 40)])
        if across and down:
            return box(x, y, x + across, y + down, rng.random())
        if across or down:
            return rule(x, y, x + across, y + down)
        angle = rng.choice([0] * 9 + [90, 180, 30])
        return Text(
            rng.choice(words), x, y, rng.choice([7, 11, 11, 24]), UNICODE, angle, rng.choice([0, 0, 0, 1])
        )

    def page():
        left, top, step = rng.choice([-20, 72, 570]), rng.choice([-5, 200, 790]), rng.choice([3, 6, 30])
        return [anything(left + step * rng.randrange(8), top + step * rng.randrange(6)) for _ in range(60)]

    for stored in read(typeset(column(FIRST), page(), page(), page())).pages:
        assert storable(stored.text) == stored.text
        assert all(0 <= mark.start < mark.end <= len(stored.text) for mark in stored.marks)
        assert len(zlib.decompress(stored.boxes)) == 10 * len(stored.text)


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("\ufffe\xad\r\n\x1c´e. 1\ufb01لا")))
def test_mended_text_is_storable_and_keeps_a_box_for_each_character(raw):
    mended = tidy(spell_out(Placed(raw, np.ones((len(raw), 4), dtype=np.float32))))
    assert len(mended.text) == len(mended.boxes)
    assert not re.search(b"[\0\r]", mended.text.encode())


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda c: chr(ord(c) - 29), id="glyph numbers"),
        pytest.param(lambda c: c if c == " " else chr(0xF000 + ord(c)), id="private use"),
        pytest.param(lambda c: chr(ord(c) + 127) if c.isalpha() else c, id="wrong code page"),
        pytest.param(lambda c: "\ufffd" if c in "aeh" else c, id="some glyphs unmapped"),
    ],
)
def test_garbled_text_is_noticed(spoil):
    assert is_garbled("".join(map(spoil, FIRST)))


@pytest.mark.parametrize(
    "text",
    [
        FIRST,
        "灯台は島の北にあり、高さは二十メートルもあります。",
        ("道は\ue000鎖されています。" + "灯台は島の北にあります。" * 4 + "\n") * 9,
        "Маяк стоит на севере острова, и его высота двадцать метров.",
        "दीपगृह बेटाच्या उत्तरेला आहे आणि ते वीस मीटर उंच आहे.",
        "Austria 8.9 83,879 (12%) $1,200 Vienna\nBelgium 11.5 30,689 (3%) $900 Brussels",
        "f (x) = \x12 x − µ \x13 2 where σ is the spread and \ufffd x \ufffd the norm",
        'for (i = 0; i < n; i++) { printf("%d\\n", *p++); html += str(rows[i]); }',
    ],
)
def test_sound_text_is_not_called_garbled(text):
    assert not is_garbled(text)
