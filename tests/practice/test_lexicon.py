import sys

from hypothesis import given
from hypothesis import strategies as st

from app.books.keys import NO_KEYS
from app.books.lexicon import Lexicon
from app.study.guide import glossary_of
from benchmarks.glossary import made_up_texts
from tests.indexes import book_of

WORDS = st.lists(st.sampled_from(["rye", "loaf", "of", "the", "crust", "."]), max_size=30)


def work_of(call):
    """The lines of Python that it runs, and the length of all that it has a built-in method search."""
    work = 0

    def on_line(*_):
        nonlocal work
        work += 1
        return on_line

    def on_call(_, event, called):
        nonlocal work
        if event == "c_call" and called.__name__ in ("count", "find", "index"):
            work += len(called.__self__)

    before = sys.gettrace(), sys.getprofile()
    sys.settrace(on_line)
    sys.setprofile(on_call)
    try:
        call()
    finally:
        sys.settrace(before[0])
        sys.setprofile(before[1])
    return work


def test_the_first_glossary_s_work_grows_with_the_book_and_no_faster():
    def work(pages):
        book = book_of("Made up", made_up_texts(pages))
        counted = work_of(lambda: glossary_of(book, book.whole, NO_KEYS))
        assert len(book.glossary) >= 5 * pages
        return counted

    assert work(40) < 9 * work(5)


@given(WORDS, st.lists(WORDS.map(lambda words: words[:3]).filter(bool)))
def test_a_phrase_s_uses_are_the_places_where_it_begins(words, phrases):
    lexicon = Lexicon(" ".join(words))
    for phrase in phrases:
        places = sum(words[n : n + len(phrase)] == phrase for n in range(len(words)))
        assert lexicon.uses(" ".join(phrase)) == places


def test_a_phrase_is_counted_in_any_case_or_ending_but_not_across_a_stop():
    lexicon = Lexicon("Bread knives cut. A bread knife, a Bread-Knife. Sell bread. Knife work is slow.")
    assert [lexicon.uses(phrase) for phrase in ("bread knife", "breads", "", "bread saw")] == [2, 4, 0, 0]
