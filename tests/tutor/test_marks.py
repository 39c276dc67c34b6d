"""Which mark a sentence gets, if any."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from app.index.book_index import Sentence
from app.retrieval.evidence import Excerpt, Lent
from app.settings import Settings
from app.tutor.verify.checker import Checker, open_checker
from app.tutor.verify.claims import claims_of
from app.tutor.verify.findings import Unmarked
from app.tutor.verify.review import Basis, Reviewer, tied
from app.tutor.verify.sources import Sources
from app.tutor.verify.unchecked import Unchecked
from models.encoders import TextEmbedder
from models.errors import ModelError
from models.hub import locate
from tests import textbook
from tests.checkers import Credulous, Recording, checker_with
from tests.tutor.asking import parsed

ORCHARD = [piece.quote for piece in textbook.loaded().layout.pieces if not piece.exercise]
real = pytest.mark.real_models


def passage(*sentences, page=1, book_id=""):
    starts = np.cumsum([0, *(len(each) + 1 for each in sentences)]).tolist()
    return [
        Sentence(page, start, start + len(each), str(page), each, book_id=book_id)
        for start, each in zip(starts, sentences, strict=False)
    ]


VINEYARD = passage(
    "Vines grow best in gravel.", "Grapes are picked when they are fully ripe.", book_id="vines"
)
TITLES = {"": "An Orchard Handbook", "vines": "The Vineyard Manual"}


class Fixed(Credulous):
    def __init__(self, entailed, contradicted):
        self.chances = entailed, contradicted

    def infer(self, _pairs):
        return np.array([self.chances])


@pytest.fixture(scope="module")
def checker():
    settings, cpu = Settings(), torch.device("cpu")
    embedder = TextEmbedder(locate(settings.embedder), cpu, "auto")
    return Checker(open_checker(settings.checker, cpu, "auto").helper, embedder)


def marks(checker, answer, sources=ORCHARD):
    return [statement.verdict for statement in tied(checker.check(answer, sources), answer, [])[1]]


@pytest.mark.parametrize(
    ("chances", "wanted"),
    [
        ((0.99, 0), ["supported"]),
        ((0.8, 0), []),
        ((0.4, 0.2), []),
        ((0.4, 0.55), ["beyond"]),
        ((0.1, 0.1), ["beyond"]),
        ((0, 0.99), ["contradicted"]),
    ],
)
def test_each_mark_needs_evidence_and_what_is_merely_likely_gets_none(chances, wanted):
    assert marks(checker_with(Fixed(*chances)), "Pears are kept in straw.") == wanted


def test_sentences_from_two_places_remove_doubt_and_give_no_support():
    class NeedsBoth(Credulous):
        def infer(self, pairs):
            return np.array([("loam" in premise and "straw" in premise, 0) for premise, _ in pairs], float)

    sources = [*passage("Apples grow in loam."), *passage("Pears are stored in straw.", page=9)]
    [found] = checker_with(NeedsBoth()).check("Pears are stored in loam.", sources)
    assert found.verdict is Unmarked.UNSURE


def test_a_doubtful_sentence_of_one_clause_costs_two_readings():
    class Doubting(Recording):
        def infer(self, pairs):
            return super().infer(pairs) * 0

    assert marks(checker_with(model := Doubting()), "Pears are picked in straw boxes.") == ["beyond"]
    assert len(model.pairs) <= 2


@real
def test_a_paraphrase_that_shares_no_word_is_found_by_its_meaning(checker):
    sources = [*ORCHARD, *passage("Physicians purchase automobiles frequently.", page=9)]
    [found] = checker.check("Doctors often buy cars.", sources)
    assert (found.verdict, found.quotes[0].page) == ("supported", 9)


@pytest.mark.parametrize(
    ("answer", "alone"),
    [
        ("Summer pruning slows a tree. It is done in July.", "Summer pruning is done in July."),
        ("In autumn, hard pears go into straw. They ripen there.", "hard pears ripen there."),
        (
            "Osric Penhale was a village smith. He built the first press. His press still works.",
            "Osric Penhale's press still works.",
        ),
        ("Clay is heavy and holds water. It is wise to drain it.", "It is wise to drain it."),
        ("A grower tests:\n- the depth\n- the acidity", "A grower tests: the acidity"),
        ("A grower tests:\n- the depth\n\nLoam drains well.", "Loam drains well."),
        ("Loam, on the other hand, drains well.", "Loam drains well."),
    ],
)
def test_a_claim_takes_its_subject_or_its_lead_in_from_the_reply(answer, alone):
    assert list(claims_of(answer))[-1].alone == alone


@real
def test_a_pronoun_cannot_borrow_what_the_book_says_of_something_else(checker):
    assert marks(checker, "Pears are picked while still hard. They are stored in straw.")[1] == "supported"
    assert marks(checker, "Apple trees grow best in loam. They are stored in straw.")[1] != "supported"


def test_an_item_of_the_books_list_is_read_under_its_lead_in():
    listed = passage("A grower tests these before planting:", "• the depth of the soil", "• its acidity")
    assert Sources(listed).passage("Acidity matters.", 0) == [listed[0], listed[2]]


@given(st.lists(st.sampled_from(" ".join(textbook.TEXTS).split()), max_size=12), st.integers(0, 400))
def test_a_passage_is_of_one_book_and_in_its_order(words, chars):
    found = Sources([*ORCHARD, *VINEYARD]).passage(" ".join(words), chars)
    assert found == sorted(set(found))
    assert len({quote.book_id for quote in found}) == 1


@real
@pytest.mark.parametrize(
    "answer",
    [
        "Think of clay as a bath with the plug in. The bath never empties, so the roots drown.",
        "Suppose Jenna plants twelve trees behind her cottage. Jenna loses four of them in a wet year.",
        "Explain why a grower might prune in winter.",
        "Reread the section on soil, and then test yourself (page 99).",
        "Don't give up, you are making progress. Well done!",
        "Your paragraph is clear, but it never says why the roots rot.",
        "The yield of the row is 11 + 14 = 25 bushels.",
    ],
)
def test_what_claims_nothing_about_the_book_gets_no_mark_and_no_note(checker, answer):
    assert {found.verdict for found in checker.check(answer, ORCHARD)} == {Unmarked.ASIDE}


@real
@pytest.mark.parametrize(
    ("answer", "mark"),
    [
        ("For example, pears are picked when they are soft.", "contradicted"),
        ("For example, quinces ripen on the branch in May.", "beyond"),
        ("Remember that apple trees grow worst in loam.", "contradicted"),
        ("Think of a pear as a sponge, because pears are picked when they are soft.", "contradicted"),
        ("Think of clay as a bath. Bees pollinate the blossom in spring.", "beyond"),
    ],
)
def test_a_false_statement_does_not_escape_as_an_example(checker, answer, mark):
    assert marks(checker, answer) == [mark]


@given(st.integers(20, 99), st.integers(20, 99), st.sampled_from(["{} + {} = {}", "{} and {} make {}"]))
def test_a_true_sum_is_never_contradicted(one, other, wording):
    answer = f"The yield of a row of trees is found like this, {wording.format(one, other, one + other)}."
    assert "contradicted" not in marks(checker_with(Fixed(0, 1)), answer)


@real
@pytest.mark.parametrize(
    ("answer", "books"),
    [
        ("Apple trees grow best in loam, while vines grow best in gravel.", {"", "vines"}),
        ("Apple trees grow best in gravel, while vines grow best in loam.", set()),
        ("In the Vineyard Manual, grapes are picked when they are ripe.", {"vines"}),
        ("In the Vineyard Manual, pears are picked while they are hard.", set()),
        ("Both the Orchard Handbook and the Vineyard Manual say that pears are stored in straw.", set()),
    ],
)
def test_each_side_of_a_comparison_needs_its_own_book(checker, answer, books):
    [claim] = claims_of(answer)
    found = checker.against([*ORCHARD, *VINEYARD], titles=TITLES)(claim, True)
    assert {quote.book_id for quote in found.quotes if found.verdict == "supported"} == books


@pytest.mark.parametrize(
    ("answer", "book_id"),
    [("In the Vineyard Manual, pears are picked hard.", "vines"), ("Pears from straw are soft.", "")],
)
def test_a_review_knows_a_lent_book_by_its_title(answer, book_id):
    lent = Lent(Excerpt("1", "from “The Vineyard Manual”", ""), VINEYARD, VINEYARD[0])
    reviewer = Reviewer(checker_with(Credulous()), replace(parsed("How are pears kept?"), lent=[lent]))
    review = reviewer.review(answer, Basis(sources=[*ORCHARD, *VINEYARD]))
    assert {quote.book_id for quote in review.quotes} == {book_id}


def test_no_support_comes_from_a_premise_that_mixes_books():
    class NeedsBoth(Credulous):
        def infer(self, pairs):
            return np.array([("loam" in premise and "gravel" in premise, 0) for premise, _ in pairs], float)

    sources = [*passage("Apple trees grow best in loam."), *(replace(q, page=2) for q in VINEYARD)]
    assert "supported" not in marks(checker_with(NeedsBoth()), "Apple trees and vines like gravel.", sources)


def test_a_failing_embedder_costs_the_verdicts_and_not_the_answer():
    class Failing:
        def embed(self, _texts):
            raise ModelError("The embedder failed.")

    checker = Checker(checker_with(Credulous()).helper, Failing())
    assert [found.verdict for found in checker.check("Pears are kept in straw.", ORCHARD)] == [
        Unchecked.BROKEN
    ]
