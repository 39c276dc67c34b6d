import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from app.index.book_index import Sentence
from app.settings import Settings
from app.tutor.verify.checker import open_checker
from app.tutor.verify.claims import claims_of
from app.tutor.verify.refusal import refuses
from app.tutor.verify.review import tied
from app.tutor.verify.unchecked import Unchecked
from tests import textbook

SOURCES = [piece.quote for piece in textbook.loaded().layout.pieces if not piece.exercise]
OFF = open_checker("off", torch.device("cpu"), "auto")
real = pytest.mark.real_models


@pytest.fixture(scope="module")
def checker():
    return open_checker(Settings().checker, torch.device("cpu"), "auto")


def test_bold_words_are_claims_and_code_labels_and_questions_are_not():
    answer = (
        "## Soil\nThe reasons are:\n- **Loam drains well.** It holds food too (p. 12).\n"
        "```python\nprint('Trees are tall.')\n```\n"
        "**Chapter 2:** The book says that pruning helps.\nShall I go on?"
    )
    claims = list(claims_of(answer, titles={"Chapter 2"}))
    assert " ".join(claim.words for claim in claims) == "Loam drains well. It holds food too . pruning helps."
    assert set().union(*(claim.labels for claim in claims)) == {"12"}


@pytest.mark.parametrize("answer", ["Loam drains well. (Page 12)", "Loam drains well (Page 12, 1.3)."])
def test_a_page_number_is_part_of_its_sentence_and_no_figure_of_it(answer):
    (claim,) = claims_of(answer)
    assert (claim.words.rstrip(" ."), claim.labels, claim.end) == ("Loam drains well", {"12"}, len(answer))


@given(st.text(alphabet="ab .*`\n#-1:?;", max_size=80).map(lambda text: text.replace("b", ", which ")))
def test_claims_are_ordered_spans_of_the_answer(answer):
    ends = [0]
    for claim in claims_of(answer):
        assert ends[-1] <= claim.start < claim.end <= len(answer)
        for part in (claim, *claim.clauses(), *(claim.with_remark() or ())):
            assert answer[part.start : part.end] == part.written
        ends.append(claim.end)


@real
@pytest.mark.parametrize(
    ("sentence", "verdict"),
    [
        ("Roots decay in clay since it stays wet for too long.", "supported"),
        (
            "According to the book, Osric Penhale built the valley's first cider press in **1843**.",
            "supported",
        ),
        ("Summer pruning makes a tree grow strongly.", "contradicted"),
        ("**Pears are picked when they are soft.**", "contradicted"),
        ("The first cider press in the valley was built by Osric Penhale in 1834.", "contradicted"),
        ("Bees pollinate the blossom in spring.", "beyond"),
        ("Summer pruning slows a tree down (page 99).", "beyond"),
    ],
)
def test_a_paraphrase_is_accepted_and_a_corruption_is_not(checker, sentence, verdict):
    assert [found.verdict for found in checker.check(sentence, SOURCES)] == [verdict]


@real
@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        (
            "Pears are picked while still hard, which protects them from wasps.",
            [("Pears are picked while still hard", True), ("which protects them from wasps.", False)],
        ),
        (
            "Quinces ripen on the branch in May, whereas pears are stored in straw.",
            [("Quinces ripen on the branch in May", False), ("pears are stored in straw.", True)],
        ),
        ("Bees pollinate the blossom in spring, because they want its nectar.", []),
    ],
)
def test_the_books_part_of_a_sentence_is_cited_and_the_rest_is_marked(checker, sentence, parts):
    citations, (statement,) = tied(checker.check(sentence, SOURCES), sentence, [])
    assert (statement.verdict, statement.citations) == ("beyond", [])
    assert [(part.text, part.supported) for part in statement.parts] == parts
    assert all("Pears" in citations[n].text for part in statement.parts for n in part.citations)


@real
def test_a_false_premise_is_met_with_the_sentence_against_it(checker):
    against = checker.contradicting("apple trees grow badly in loam", SOURCES)
    assert any(quote.text.startswith("Apple trees grow best in loam") for quote in against)
    assert checker.contradicting("roots rot in clay soil", SOURCES) == []


@real
def test_what_lies_past_the_window_is_not_judged_by_what_comes_before_it(checker):
    words = f"Pears are stored in straw, {'as in bins 17, 23 and 31, ' * 70}or so the old books wrongly say."
    sources = [Sentence(1, 0, len(words), "1", words)]
    assert [found.verdict for found in checker.check("Pears are stored in straw.", sources)] == [
        Unchecked.TOO_LONG
    ]
    assert checker.contradicting("pears are never stored in straw", sources) == []


@real
def test_a_few_words_in_a_false_order_are_not_supported(checker):
    assert [found.verdict for found in checker.check("Water holds clay.", SOURCES)] == [Unchecked.TOO_SHORT]


@given(st.lists(st.sampled_from(textbook.TEXTS[3].split()), max_size=30).map(" ".join))
def test_without_a_model_no_arrangement_of_the_books_words_gets_a_verdict(answer):
    assert tied(OFF.check(answer, SOURCES), answer, [])[1] == []
    assert OFF.contradicting(answer, SOURCES) == []


@real
def test_what_an_answer_rests_on_is_cited_before_what_was_only_offered(checker):
    offered = SOURCES[:1]
    answer = "Dragons guard the cellar. Pears are stored in straw."
    citations, statements = tied(checker.check(answer, SOURCES), answer, offered)
    assert [citation.text for citation in citations] == [
        "Pears are stored in straw until they are soft.",
        offered[0].text,
    ]
    assert [(s.text, s.citations) for s in statements] == [
        ("Dragons guard the cellar.", []),
        ("Pears are stored in straw.", [0]),
    ]


@pytest.mark.parametrize(
    ("answer", "refusal"),
    [
        ("The excerpts do not mention quinces.", True),
        ("Quinces are not discussed in the book. They are a yellow fruit.", True),
        ("There is no information on that in the text.", True),
        ("The book does not say that they ripen early. Pears are stored in straw.", False),
        ("Clay does not provide drainage.", False),
    ],
)
def test_a_refusal_is_told_from_the_correction_of_a_premise(answer, refusal):
    assert refuses(OFF.check(answer, SOURCES)) is refusal
