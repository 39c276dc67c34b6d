from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.library import text
from app.library.pdf.lines import clean_lines, reflow, vocabulary
from app.library.pdf.margins import strip_margins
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
    assert b"\0" not in text.storable(raw).encode()


def test_line_end_hyphens_follow_the_books_own_spelling():
    raw = "a well-known \ufb01rm\r\nwell\ufffeknown tech\ufffeniques of Anglo\ufffeSaxons"
    assert clean_lines(raw, vocabulary([raw])) == [
        "a well-known firm",
        "well-known techniques of Anglo-Saxons",
    ]


def test_prose_is_joined_and_code_keeps_its_lines():
    first, second = (
        "The tide came in over the flat sands before noon and the",
        "boats went out with it, as this shows:",
    )
    assert reflow([first, second, "x = 1", "y = 2"]) == f"{first} {second}\nx = 1\ny = 2"


def test_running_heads_go_and_give_the_printed_number():
    body = books.FILLER
    pages = [["Harbours", *body], *([f"{n} Chapter {n % 2}. Tides", *body] for n in range(8, 14))]
    stripped = strip_margins(pages)
    assert [page.printed_number for page in stripped] == [str(n) for n in range(7, 14)]
    assert [page.lines for page in stripped] == [["Harbours", *body]] + [body] * 6


def test_the_content_of_sparse_pages_is_not_taken_for_margins():
    slides = [[f"The answer on card {n}", "Remember this"] for n in range(1, 9)]
    assert [page.lines for page in strip_margins(slides)] == slides
