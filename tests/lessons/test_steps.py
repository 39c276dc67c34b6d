from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.books.layout import Kind
from app.books.lesson_steps import all_steps, steps_of
from tests.indexes import book_of
from tests.lessons import atlas
from tests.lessons.atlas import outlined, paragraph, section

LIST = "\n".join(f"• the {n}th sign of a flood is that the water turns brown and rises" for n in range(4, 20))
TABLE = "| River | Miles |\n" + "\n".join(f"| Brook {n} | {n} |" for n in range(12))
LISTING = "def flow(width, depth):\n    # It takes the channel for a box.\n    return width * depth"
FORMULA = "Q = w × d × v"


def texts(book, section_id=None):
    span = book.span_of_section(section_id) if section_id else book.whole
    return [book.layout.text_of(step.pieces) for step in steps_of(book, span)]


def with_and_without_outline(text):
    return outlined((1, "Chapter 1. Water", text)), book_of("An Atlas", [f"Chapter 1. Water\n{text}"])


def test_steps_end_at_headings_and_paragraphs():
    book = outlined(
        (1, "Chapter 1. Water", ""),
        (2, "1.1 Rivers", "\n".join(paragraph(name) for name in ("springs", "brooks", "rivers", "deltas"))),
        (3, "Floods", paragraph("floods", 250)),
    )
    steps = steps_of(book, book.whole)
    assert [step.title for step in steps] == ["1.1 Rivers", "1.1 Rivers", "Floods"]
    assert texts(book)[1:] == [
        f"{paragraph('rivers')}\n{paragraph('deltas')}",
        f"Floods\n{paragraph('floods', 250)}",
    ]


def test_a_thin_introduction_joins_the_first_section_which_is_cut_as_it_is_alone():
    book = outlined(*atlas.PARTS)
    chapter, alone = texts(book, atlas.WATER), texts(book, atlas.RIVERS)
    assert chapter[0] == f"Chapter 1. Water\n{atlas.PARTS[0][2]}\n{alone[0]}"
    assert chapter[1:] == alone[1:] + texts(book, atlas.LAKES)
    assert [step.topic for step in all_steps(book)][:5] == [atlas.RIVERS] * 3 + [atlas.LAKES, atlas.DUNES]


@pytest.mark.parametrize(
    "aside",
    [
        "By the end of this section, you will be able to:\nDescribe a zebra\nExplain why a zebra runs.",
        "Learning objectives\n• Know a zebra.\n• Draw a zebra.",
        "A zebra at dusk\nEvery zebra crosses the same river twice.\n—Zebra Smith, Sayings",
        "The code for this chapter is in zebra.py.",
        "You can read about it at https://zebra. Example/zebra.",
        "Photo by Zebra Smith",
        "Link to Learning\nWatch this video[1] of a zebra.",
    ],
)
def test_what_opens_a_section_and_teaches_nothing_is_left_out(aside):
    for book in with_and_without_outline(f"{aside}\n{paragraph('rivers')}"):
        (text,) = texts(book)
        assert "zebra" not in text.lower()
        assert text.endswith(paragraph("rivers"))


@pytest.mark.parametrize(
    "aside",
    [
        "Section Summary\nWe saw that a zebra drinks from rivers.",
        "Exercises\n1. Why does a zebra drink?",
        "Glossary\nzebra: a striped horse of the plains.",
        "Further reading\nA fine book on the zebra was written in 1901.",
        "[1] The zebra was first counted here in 1901.\nzebra.example/counts",
    ],
)
def test_what_closes_a_section_and_teaches_nothing_is_left_out(aside):
    after = f"1.2 Lakes\n{paragraph('lakes')}"
    for book in with_and_without_outline(f"{paragraph('rivers')}\n{aside}\n{after}"):
        text = "\n".join(texts(book))
        assert "zebra" not in text
        assert paragraph("rivers") in text
        assert after in text


def test_front_and_back_matter_is_taught_only_to_whoever_asks_for_it():
    book = outlined((1, "Preface", paragraph("authors")), *atlas.PARTS, (1, "Index", paragraph("indexers")))
    assert not [
        text for text in texts(book) if "authors" in text or "indexers" in text or "still water" in text
    ]
    assert texts(book, 1) == [f"Preface\n{paragraph('authors')}"]


@pytest.mark.parametrize(
    ("shown", "exhibit"),
    [
        (f"The flow is:\n{FORMULA}\nIn code it is:\n{LISTING}", FORMULA),
        (f"These were measured:\n{TABLE}", TABLE),
        (f"In code it is:\n{LISTING}", LISTING),
        ("Figure 1.1: A bend. [in the figure: bank; bar]\nFigure 1.1 shows a bend.", "Figure 1.1: A bend."),
        (
            "Rivers are slow to move. For example, the Orle moved a yard.",
            "For example, the Orle moved a yard.",
        ),
        (
            "Consider this argument:\nAll rivers flow.\nSo the Orle flows.",
            "All rivers flow.\nSo the Orle flows.",
        ),
        ("Nothing here is set off.", None),
    ],
)
def test_a_step_shows_its_formula_table_code_figure_or_example(shown, exhibit):
    book = outlined(
        (1, "Chapter 1. Water", f"{paragraph('rivers', 100)}\n{shown}\n{paragraph('lakes', 100)}")
    )
    (step,) = steps_of(book, book.whole)
    assert (step.exhibit and step.exhibit.text) == exhibit


def test_a_figure_that_has_floated_into_another_section_goes_with_the_words_about_it():
    book = outlined(
        (1, "Chapter 1. Water", f"{paragraph('rivers')} Figure 1.1 shows a bend."),
        (1, "Chapter 2. Land", f"{paragraph('dunes')}\nFigure 1.1: A bend.\n{paragraph('dunes')}"),
    )
    water, _ = steps_of(book, book.whole)
    assert (water.exhibit.page, water.exhibit.text) == (2, "Figure 1.1: A bend.")
    assert "bend" not in texts(book)[1]


def test_each_slide_is_a_step_and_a_title_slide_is_none():
    bullets = "Water runs downhill to the sea\nIt carries sand and mud with it\nIt drops them where it slows"
    book = outlined(
        (1, "Geography", "Week 3"), (1, "Rivers", bullets), (1, "Deltas", bullets), (1, "Summary", bullets)
    )
    assert [step.topic for step in steps_of(book, book.whole)] == [2, 3]


@pytest.mark.parametrize(
    "pages",
    [
        [paragraph("giants", 1500), paragraph("trolls", 1500)],
        ["\n".join(["The giant strode across the moor and over the sea"] * 60)] * 4,
        [f"Floods\n{LIST}"] * 8,
    ],
    ids=["a story", "verse", "slides"],
)
def test_a_book_with_no_outline_is_taught_whole_in_steps_of_a_fair_size(pages):
    book = book_of("Tales", pages)
    steps = steps_of(book, book.whole)
    assert [n for step in steps for n in step.pieces] == list(range(len(book.layout.pieces)))
    assert all(
        200 < len(text) / 4.4 < 650 and step.title for text, step in zip(texts(book), steps, strict=True)
    )


def test_another_model_s_tokenizer_moves_no_step():
    book = outlined(*atlas.PARTS)
    other = replace(outlined(*atlas.PARTS), page_tokens=[3 * tokens for tokens in book.page_tokens])
    assert all_steps(other) == all_steps(book)


def test_a_run_of_pages_has_only_its_own_text():
    book = book_of("Tales", [section("giants", 2), section("trolls", 2), ""])
    steps = steps_of(book, book.span_of_pages(2, 2))
    assert [(step.title, book.layout.text_of(step.pieces)) for step in steps] == [
        ("Page p2", paragraph("trolls", 400))
    ] * 2
    assert steps_of(book, book.span_of_pages(3, 3)) == []


BLOCKS = st.one_of(
    st.integers(20, 900).map(lambda tokens: paragraph("rivers", tokens)),
    st.sampled_from([f"Note these:\n{block}" for block in (LIST, TABLE, LISTING, FORMULA)]),
)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(2, 3), st.lists(BLOCKS, min_size=1, max_size=6)), min_size=1, max_size=4)
)
def test_steps_hold_all_the_text_in_order_and_cut_nothing_that_is_set_off(parts):
    sections = [(level, f"Valley {'ABCD'[n]}", "\n".join(blocks)) for n, (level, blocks) in enumerate(parts)]
    book = outlined((1, "Chapter 1. Water", ""), *sections)
    steps, pieces = steps_of(book, book.whole), book.layout.pieces
    assert [n for step in steps for n in step.pieces] == list(range(len(pieces)))
    for step in steps:
        first = pieces[step.pieces[0]]
        assert first.kind in (Kind.HEADING, Kind.PROSE)
        assert not first.quote.text.startswith("#")
        if shown := step.exhibit:
            assert book.index.pages[shown.page - 1].text[shown.start : shown.end] == shown.text
