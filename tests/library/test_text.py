from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.clean_text import storable
from app.library import text
from app.library.language import main_language
from app.library.listings import is_listing
from tests import books

prose = st.lists(
    st.sampled_from([*books.FILLER, " ", "\n", "Dr. ", "。", "?", "x" * 700, "word " * 200])
    | st.text(max_size=8)
).map("".join)


def cut(split, page):
    return [page[start:end] for start, end in split(page)]


@pytest.mark.parametrize("split", [text.sentences, text.passages])
@given(page=prose)
def test_spans_are_ordered_trimmed_and_lose_nothing(split, page):
    assert all(a[1] <= b[0] for a, b in pairwise(split(page)))
    assert all(piece and piece == piece.strip() for piece in cut(split, page))
    assert "".join("".join(cut(split, page)).split()) == "".join(page.split())


@given(prose)
def test_sentences_are_bounded_and_passages_keep_them_whole(page):
    starts, ends = ({span[side] for span in text.sentences(page)} for side in (0, 1))
    assert all(len(sentence) <= 600 for sentence in cut(text.sentences, page))
    assert all(start in starts and end in ends for start, end in text.passages(page))


@pytest.mark.parametrize(
    "expected",
    [
        ["The work was begun by Dr. J. Thorne in 1794.", "It cost 3.5 million pounds in all."],
        ['"Who is at the door so late?" asked the keeper.', "Nobody answered him at all."],
        [
            "灯台は島の北にあり、高さは二十メートルもあります。",
            "冬になると崖沿いの道はしばしば閉鎖されてしまいます。",
        ],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert cut(text.sentences, " ".join(expected)) == expected


def test_a_numbered_heading_ends_the_code_before_it_and_joins_the_text_after():
    expected = ["Otherwise you get:\n>>> fruit[1.5]", "8.2. len\nIt returns the length."]
    assert cut(text.sentences, "\n".join(expected)) == expected


@given(st.text(st.characters(exclude_categories=())))
def test_storable_text_encodes_and_has_no_nul(raw):
    assert b"\0" not in storable(raw).encode()


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([f"{n}.1 Tides and winds … {n * 9}" for n in range(1, 7)], True),
        ([f"Lights of the coast {n * 9}" for n in range(1, 7)], True),
        (["beacon, 4, 17", "buoy, 2", "cliff, xii, 30–32", "dune, see sand", "ferry, 9"], True),
        (["Contents", "Tides … 3"], True),
        (["Austria 9", "Belgium 11", "Denmark 6", "Finland 5", "Greece 10"], False),
        ([f"Census of {year}" for year in range(1901, 1951, 10)], False),
        (["1, 2, 3", "4, 5, 6", "7, 8, 9", "10, 11, 12"], False),
        (books.FILLER, False),
    ],
)
def test_contents_and_indexes_are_told_from_tables_and_prose(lines, expected):
    assert is_listing("\n".join(lines), page_count=100) is expected


@pytest.mark.parametrize(
    ("passages", "language"),
    [
        ([books.page_text(1), "x = f(1, 2); y[0] += x * 3 if x else {'a': 7}; print(x, y, z)"], "en"),
        (["Le phare de l'île est haut de vingt mètres, et on le voit de très loin par beau temps."], "fr"),
        (["灯台は島の北にあり、高さは二十メートルもあります。", books.page_text(1)], "ja"),
        (["Phone"], "en"),
    ],
)
def test_a_book_is_english_unless_much_of_its_prose_is_not(passages, language):
    assert main_language(passages) == language
