"""What an exercise and its book add to the marker."""

from datetime import UTC, datetime, timedelta

import pytest

from app.practice.feedback import Source, Unmarked, feedback_on, plain_outcome, withheld
from app.practice.schedule import overrule, record_attempt
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.tutor.schemas import Citation
from tests import primer

BOOK = primer.loaded(
    [
        "A muscle spends adenosine triphosphate (ATP).\n"
        "Glossary\n"
        "crumb: the pattern of holes inside a baked loaf.\n"
        "fermentation: the work of yeast on sugar.\n"
        "fermented dough: dough that yeast has worked on.\n"
        "proofing (final rise): the last swelling of shaped dough."
    ]
)
SOURCE = Source(BOOK.lexicon, BOOK.glossary)
JUDGED = None


def card_for(expected, options=()):
    citation = Citation(page=1, label="1", quote=f"It is {expected}.", start=0, end=9)
    return Card(kind="question", prompt="What is it?", expected=expected, options=options, citation=citation)


@pytest.mark.parametrize(
    ("expected", "outcomes"),
    [
        ("adenosine triphosphate", {"atp": "right", "ADP": JUDGED}),
        ("proofing", {"the final rise": "right", "The crumb.": "wrong", "What is it?": "wrong", "": "wrong"}),
        ("proofing", {"letting it swell": JUDGED, "proofing, not crumb": "right"}),
        ("fermentation", {"fermented dough": JUDGED}),
        ("yeast eats the sugar", {"fermentation": JUDGED}),
        ("", {"crumb": Unmarked.NO_KEY}),
    ],
)
def test_the_book_s_other_names_are_right_and_its_other_terms_wrong(expected, outcomes):
    assert {reply: plain_outcome(card_for(expected), reply, SOURCE) for reply in outcomes} == outcomes


def test_an_option_is_chosen_by_its_words_or_its_letter():
    card = card_for("container", ["constraint", "container"])
    verdicts = [plain_outcome(card, reply, SOURCE) for reply in ("Container", "b)", "A", "c", "")]
    assert verdicts == ["right", "right", "wrong", "wrong", "wrong"]


@pytest.mark.parametrize("outcome", ["partly", "wrong", *Unmarked])
def test_a_reply_that_is_not_right_gets_the_key_unless_the_book_is_hints_only(outcome):
    feedback = feedback_on(card_for("proofing"), outcome)
    assert "“proofing”, on page 1." in feedback.feedback
    assert "proofing" not in withheld(feedback).model_dump_json()
    if isinstance(outcome, Unmarked):
        assert withheld(feedback).feedback.startswith(f"Your answer was not marked, because {outcome}.")


def test_a_near_miss_comes_back_within_a_day_and_an_overruled_one_as_if_right():
    exercise, at = Exercise(), datetime(2030, 1, 1, tzinfo=UTC)
    for _ in range(3):
        at = record_attempt(exercise, "right", at)
    assert record_attempt(exercise, "partly", at) - at == timedelta(days=1)
    assert overrule(exercise, "right", at) - at > timedelta(days=10)
    assert (exercise.attempts, exercise.misses, exercise.self_marked) == (4, 0, True)
