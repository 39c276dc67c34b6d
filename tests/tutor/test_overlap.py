import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.books.key_sentences import Topics, equal_parts
from app.tutor.verify.overlap import supporters
from tests import books
from tests.indexes import index_of

QUOTES = [
    "The harbour wall was finished in 1811 by the engineer Ada Thorne.",
    "A storm destroyed the old pier, and 1,200 barrels were lost.",
]


@pytest.mark.parametrize(
    ("sentence", "cited"),
    [
        ("Ada Thorne finished it.", [0]),
        ("They lost 1200 barrels.", [1]),
        ("After a storm destroyed the pier, Ada Thorne finished the wall.", [0, 1]),
        ("The engineer Ada Thorne finished the harbour wall in 1812.", []),
        ("The engineer Ada Quill finished the harbour wall in 1811.", []),
        ("The engineer Ada Thorne never finished it.", []),
        ("The harbour wall was finished by convicts.", []),
    ],
)
def test_a_sentence_is_tied_to_the_quotes_that_hold_what_it_adds(sentence, cited):
    assert supporters(sentence, QUOTES, "Who finished the harbour wall?") == cited


@given(st.integers(1, 4), st.integers(1, 90))
def test_parts_hold_every_sentence_once(pages, count):
    index = index_of([books.page_text(page) for page in range(1, pages + 1)])
    sentences = [s for row in index.rows(range(1, pages + 1)) for s in index.sentences(row)]
    parts = equal_parts(sentences, count)
    assert [sentence for part in parts for sentence in part] == sentences
    assert min(count, len(sentences) // 2) <= len(parts) <= count


def test_the_key_sentence_is_a_statement_of_the_topic_and_not_code_or_chatter():
    key = "A queue is a collection in which items leave in the order that they arrived."
    page = (
        "Now we will see some more of the things that I promised above. "
        f">>> queue = Queue(items, order) # items leave the queue in order. {key} "
        "It keeps the items of the queue in order. Printers are often kept in a cupboard."
    )
    index = index_of([page, *map(books.page_text, range(1, 9))])
    ranked = list(Topics(index, index.sentences(0)).key_sentences())
    assert ranked[0].text == key
    assert sorted(ranked) == index.sentences(0)
