"""A question about a table's cell gets that cell."""

import pytest

from app.index.book_index import Sentence
from app.library.tables import Page
from app.library.text import sentences
from app.retrieval.cells import cell_asked
from tests.library.specimens import row_of

TABLE = [
    ["Port", "Boat", "Length in feet", "Catch in May", "Catch in June"],
    ["Kirlom", "Tern", "31", "14", "22"],
    ["Kirlom", "Great Skua", "44", "", "63"],
    ["Navpol", "Auk", "28", "37", "58"],
]
PAGE = Page(page=1, label="7", text="\n".join(map(row_of, TABLE)))
ROWS = [Sentence.of(PAGE, *span) for span in sentences(PAGE.text)][1:]


@pytest.mark.parametrize(
    ("question", "boat", "cell"),
    [
        ("What was the Auk's catch in June?", "Auk", "58"),
        ("What is the length of the boat Tern?", "Tern", "31"),
        ("Which port is the Great Skua from?", "Great Skua", "Kirlom"),
        ("Which boat is 28 feet long?", "Auk", "Auk"),
        ("What did the Great Skua of Kirlom catch in May?", "Great Skua", ""),
        ("What was the Tern's catch?", "Tern", None),
        ("How big is the Tern?", "Tern", None),
    ],
)
def test_the_row_is_named_by_a_cell_and_the_column_by_its_heading(question, boat, cell):
    found = cell_asked(question, ROWS)
    assert (f"| {boat} |" in found.row.text, found.text) == (True, cell)


@pytest.mark.parametrize(
    "question",
    [
        "Which boat has the greatest length?",
        "What is the length of the Kirlom boat?",
        "Is the length of the Great Skua more than the Auk's?",
    ],
)
def test_a_question_about_several_rows_has_no_one_cell(question):
    assert cell_asked(question, ROWS) is None


def test_a_model_reads_a_row_with_its_headings_and_nothing_that_is_struck_out():
    assert ROWS[1].as_read == (
        "Port: Kirlom; Boat: Great Skua; Length in feet: 44; Catch in May: (empty); Catch in June: 63."
    )
    page = Page(
        page=1,
        label="1",
        text="The fee is [struck out: two] five crowns. [struck out: Dogs may ride on deck.]",
    )
    assert [Sentence.of(page, *span).as_read for span in sentences(page.text)] == [
        "The fee is five crowns.",
        "It is no longer true that Dogs may ride on deck.",
    ]
