from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from app.practice.marker import Marker, Source, withheld
from app.practice.schedule import overrule, record_attempt
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.settings import Settings
from app.tutor.schemas import Citation
from app.tutor.verify.checker import open_checker
from models.encoders import TextEmbedder
from models.hub import locate
from tests import primer
from tests.checkers import Broken, Credulous, checker_with

BOOK = primer.loaded(
    [
        "The Sprint is a container for all other events. It ends with the Sprint Review and the Sprint "
        "Retrospective. Each constraint is listed. Work must meet the Definition of Done. About 91% of the "
        "basin is rainforest. The cell is hypotonic, and spends adenosine triphosphate (ATP). "
        "The road climbs 2.5 metres. The doctor arrived by car."
    ]
)
SOURCE = Source(BOOK.lexicon, BOOK.glossary)


FASTER = "yeast works faster in heat"


class Unlike:
    """An embedder for which no two names mean the same."""

    def embed(self, texts):
        return np.eye(len(texts), dtype=np.float32)


@pytest.fixture(scope="module")
def marker():
    settings, cpu = Settings(), torch.device("cpu")
    return Marker(open_checker(settings.checker, cpu, "auto"), TextEmbedder(locate(settings.embedder), cpu))


def card_for(expected, prompt=None, quote=None, kind="cloze", options=()):
    quote = quote or next(piece.quote.text for piece in BOOK.layout.pieces if expected in piece.quote.text)
    citation = Citation(page=1, label="1", quote=quote, start=0, end=len(quote))
    prompt = prompt or quote.replace(expected, "____", 1)
    return Card(kind=kind, prompt=prompt, expected=expected, options=list(options), citation=citation)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("Sprint", ["the sprint", "It's the Sprint."], ["Sprint Retrospective", "the sprint review"]),
        (
            "container",
            ["contaner", "a container"],
            ["constraint", "timer, container, plan", "box or container"],
        ),
        ("Sprint Review", ["Sprint Review, not the plan"], ["not the Sprint Review", "Sprint Retrospective"]),
        ("Definition of Done", ["DoD", "the D.o.D."], ["Definition of Ready"]),
        ("rainforest", ["rain forest", "Rain-forests"], ["rain"]),
        ("91%", ["ninety-one percent", "about 91 per cent"], ["19%", "9.1%", "90 91 92"]),
        ("2.5", ["2,5", "two point five"], ["25", "-2.5"]),
        ("hypotonic", ["hypotonik"], ["hypertonic", "isn't hypotonic", "non-hypotonic"]),
        ("adenosine triphosphate", ["atp"], ["ADP", "adenosine diphosphate"]),
    ],
)
def test_a_short_answer(expected, right, wrong):
    marker = Marker(embedder=Unlike())
    verdicts = {reply: marker.feedback(card_for(expected), reply, SOURCE).verdict for reply in right + wrong}
    assert verdicts == dict.fromkeys(right, "right") | dict.fromkeys(wrong, "wrong")


@given(st.text(max_size=60), st.sampled_from(["cloze", "explain"]))
def test_any_reply_gets_feedback_and_only_the_answer_is_right(reply, kind):
    assert Marker().feedback(card_for("rainforest", kind=kind), reply, SOURCE).verdict != "right"


@given(st.text("abé91 ,.-/%&", min_size=1, max_size=20).filter(str.strip))
def test_whatever_a_teacher_types_as_the_answer_is_right(expected):
    card = card_for(" ".join(expected.split()), "What is it?", "A quote.", "question")
    assert Marker().feedback(card, expected, SOURCE).verdict == "right"


def test_an_option_is_chosen_by_its_words_or_its_letter():
    card = card_for("container", kind="choice", options=["constraint", "container"])
    verdicts = [Marker().feedback(card, reply, SOURCE).verdict for reply in ("Container", "b)", "A", "c", "")]
    assert verdicts == ["right", "right", "wrong", "wrong", "wrong"]


@pytest.mark.real_models
def test_the_real_models_mark_by_meaning(marker):
    assert [marker.feedback(card_for("car"), reply, SOURCE).verdict for reply in ("automobile", "bus")] == [
        "right",
        "wrong",
    ]

    cause = "they carry blood at high pressure and they must stretch with each beat"
    card = card_for(
        cause,
        "Explain why arteries have thick walls.",
        f"Arteries have thick walls because {cause}.",
        "explain",
    )
    whole, half, opposite = (
        marker.feedback(card, reply, SOURCE)
        for reply in (
            "blood in them is under high pressure and they need to stretch on every heartbeat",
            "the blood in them is at high pressure",
            "they carry blood at low pressure",
        )
    )
    assert (whole.verdict, half.verdict, opposite.verdict) == ("right", "partly", "wrong")
    assert "You left out “they must stretch with each beat”" in half.feedback


def yeast_card(kind="explain"):
    return card_for(FASTER, "Explain why dough rises in a warm room.", f"Dough rises because {FASTER}.", kind)


@pytest.mark.parametrize("kind", ["explain", "question"])
@pytest.mark.parametrize(
    ("checker", "because"),
    [(checker_with(None), "switched off"), (checker_with(Broken()), "not working just now")],
)
def test_a_reply_that_needs_the_checker_is_unmarked_without_it(checker, because, kind):
    card, marker = yeast_card(kind), Marker(checker, Unlike())
    for reply in ("yeast does not work faster in heat", "heat works faster in yeast", "warmth speeds it up"):
        feedback = marker.feedback(card, reply, SOURCE)
        assert (feedback.verdict, feedback.expected) == ("unmarked", FASTER)
        assert because in feedback.unmarked_because
        assert feedback.feedback.startswith(feedback.unmarked_because)
        assert FASTER in feedback.feedback
    assert [marker.feedback(card, reply, SOURCE).verdict for reply in (f"{FASTER.title()}.", "")] == [
        "right",
        "wrong",
    ]


def test_under_hints_only_an_unmarked_reply_is_told_why_and_not_the_key():
    feedback = withheld(Marker().feedback(yeast_card(), "warmth speeds it up", SOURCE))
    assert "not marked, because the checker is switched off" in feedback.feedback
    assert "faster" not in feedback.model_dump_json()


def test_a_possible_synonym_is_not_called_wrong_for_want_of_the_checker():
    class Alike:
        def embed(self, texts):
            return np.ones((len(texts), 1), np.float32)

    marker = Marker(checker_with(None), Alike())
    assert marker.feedback(card_for("car"), "automobile", SOURCE).verdict == "unmarked"


@pytest.mark.parametrize(
    ("expected", "verdicts"),
    [
        ("Hefe", {"hefe.": "right", "nicht Hefe": "unmarked", "Hefe oder Salz": "unmarked"}),
        ("1843", {"1843": "right", "1834": "wrong", "vor 1843": "unmarked"}),
    ],
)
@pytest.mark.parametrize("source", [replace(SOURCE, language="de"), Source()], ids=["held", "lost"])
def test_in_another_language_only_what_has_one_reading_is_marked(expected, verdicts, source):
    card = card_for(
        expected, quote="Seit 1843 weiß jeder Bäcker in der Stadt, dass Hefe den Teig aufgehen lässt."
    )
    marker = Marker(checker_with(Credulous()), Unlike())
    assert {reply: marker.feedback(card, reply, source).verdict for reply in verdicts} == verdicts


@pytest.mark.real_models
@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("heat makes the yeast work more quickly", "right"),
        ("yeast does not work faster in heat", "wrong"),
        ("yeast hardly works faster in heat", "wrong"),
        ("la levadura no trabaja más rápido con calor", "unmarked"),
        (f"{FASTER} {'(at 21, 22, 23) ' * 55}is what I used to think, but it is false", "unmarked"),
    ],
    ids=["paraphrase", "denial", "all its words", "Spanish", "past the window"],
)
@pytest.mark.parametrize("kind", ["explain", "question"])
def test_a_statement_is_marked_by_the_checker_or_not_at_all(marker, reply, verdict, kind):
    assert marker.feedback(yeast_card(kind), reply, SOURCE).verdict == verdict


def test_a_near_miss_comes_back_within_a_day_and_an_overruled_one_as_if_right():
    exercise, at = Exercise(), datetime(2030, 1, 1, tzinfo=UTC)
    for _ in range(3):
        at = record_attempt(exercise, "right", at)
    assert record_attempt(exercise, "partly", at) - at == timedelta(days=1)
    assert overrule(exercise, "right", at) - at > timedelta(days=10)
    assert (exercise.attempts, exercise.misses, exercise.self_marked) == (4, 0, True)
