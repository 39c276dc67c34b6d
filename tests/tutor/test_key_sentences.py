from hypothesis import given
from hypothesis import strategies as st

from app.books.key_sentences import Topics, equal_parts
from tests import books
from tests.indexes import index_of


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
