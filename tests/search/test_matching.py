"""What counts as a match: as characters in an open book, and as words on the Search page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.library.tables import Page
from app.search.excerpts import excerpt_of
from app.search.in_book import BookText
from app.search.query import Query


def page_of(text, page=1, **more):
    return Page(book_id="", page=page, label=str(page), text=text, **more)


def found(typed, text):
    return [text[slice(*span)] for span in BookText([page_of(text)]).spans_on(1, typed)]


def marked(typed, text):
    return [text[slice(*span)] for span in excerpt_of(page_of(text), Query.parse(typed)).matches]


@pytest.mark.parametrize("matches", [found, marked])
@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("ELAN", "With élan and Élan", ["élan", "Élan"]),
        ("strasse", "🙂 Die Straße", ["Straße"]),
        ("office", "The oﬃce, the of\u00adfice", ["oﬃce", "of\u00adfice"]),
        ("to be", "It is to\nbe, or TO  BE", ["to\nbe", "TO  BE"]),
        ("international", "An inter-\nnational fair", ["inter-\nnational"]),
        ('"well known"', "A well-known fact", ["well-known"]),
        ("don't", "They don’t", ["don’t"]),
        ("“teal 37”", "| Teal | 37 | 58 |", ["Teal | 37"]),
        ("10^6", "Not 106 but 10⁶", ["10⁶"]),
        ("106", "Not 106 but 10⁶", ["106"]),
        ("h2o", "Add H₂O", ["H₂O"]),
        ("m2", "It has 4 m²", ["m²"]),
        ("21", "Add 2½ cups", []),
        ("光合作用", "植物的光合\n作用很重要", ["光合\n作用"]),
        ("パッケージ", "ハッケーシとパッケージ", ["パッケージ"]),
        ("학교", "나는 학교에 간다", ["학교"]),
        ("اكتب", "أَكْتُبُ الدرس", ["أَكْتُبُ"]),
        ("1984", "في ١٩٨٤", ["١٩٨٤"]),
        ("किताब", "यह किताब है", ["किताब"]),
        ('"art"', "A part of art, and arts", ["art"]),
        ("than", "The left-hand side", []),
        ("picture", "[picture: a heron] [not read: a picture] A picture", ["picture"]),
        ('""', "Nothing is asked", []),
    ],
)
def test_both_agree_on_what_is_the_same(matches, typed, text, expected):
    assert matches(typed, text) == expected


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("synth", "Photosynthesis", ["synth"]),
        ("email", "An e-mail", ["e-mail"]),
        ("e-mail", "An email", ["email"]),
        ("2**3", "2**3 or 2³", ["2**3", "2³"]),
        ("a[0].*(", "a0 and a[0].*(", ["a[0].*("]),
        ("a | b", "a b and a | b", ["a | b"]),
        ('print("hi")', "print(“hi”)", ["print(“hi”)"]),
        ("f", "ﬁ", ["ﬁ"]),
    ],
)
def test_find_takes_parts_of_words_and_punctuation(typed, text, expected):
    assert found(typed, text) == expected


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("rising", "Dough rises as it rose", ["rises"]),
        ('"rising"', "It rises, rising", ["rising"]),
        ("what is the baker's oven", "The oven is for a baker", ["oven", "baker"]),
        ("rise of yeast", "Yeast and the rise of yeast", ["Yeast", "rise of yeast"]),
        ("sigma", "Divide by σ", ["σ"]),
    ],
)
def test_search_takes_any_ending_and_passes_over_common_words(typed, text, expected):
    assert marked(typed, text) == expected


def test_a_match_that_runs_over_a_page_belongs_to_the_first():
    book = BookText([page_of("It is to"), page_of("", 2), page_of("be, and to be", 3)])
    assert book.counts("to be") == {1: 1, 3: 1}
    assert [book.spans_on(page, "to be") for page in (1, 2, 3)] == [[(6, 8)], [], [(8, 13)]]


def test_an_excerpt_cuts_neither_a_phrase_nor_a_formula():
    text = "Nothing of note is said here. The tide goes out at noon. Gulls come in $a. B$ at once. No more."
    page = page_of(text, marks=[{"kind": "formula", "start": text.index("$"), "end": text.rindex("$") + 1}])

    def excerpt(typed):
        chosen = excerpt_of(page, Query.parse(typed))
        return text[chosen.start : chosen.end]

    assert excerpt('"noon gulls"') == "The tide goes out at noon. Gulls"
    assert "$a. B$" in excerpt("once")


@given(st.text(max_size=12), st.text(max_size=12))
def test_any_text_is_found_within_bounds(typed, around):
    text = f"{around}{typed}{around}"
    spans = BookText([page_of(text)]).spans_on(1, typed)
    spans += excerpt_of(page_of(text), Query.parse(typed)).matches
    assert all(0 <= start < end <= len(text) for start, end in spans)
