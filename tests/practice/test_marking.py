from datetime import UTC, datetime, timedelta

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from app.practice.marker import Marker, Source
from app.practice.schedule import overrule, record_attempt
from app.practice.schemas import Card
from app.practice.tables import Exercise
from app.settings import Settings
from app.tutor.schemas import Citation
from app.tutor.verify.checker import open_checker
from models.encoders import TextEmbedder
from models.hub import locate
from tests import primer

BOOK = primer.loaded(
    [
        "The Sprint is a container for all other events. It ends with the Sprint Review and the Sprint "
        "Retrospective. Each constraint is listed. Work must meet the Definition of Done. About 91% of the "
        "basin is rainforest. The cell is hypotonic, and spends adenosine triphosphate (ATP). "
        "The road climbs 2.5 metres. The doctor arrived by car."
    ]
)
SOURCE = Source(BOOK.lexicon, BOOK.glossary)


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
    verdicts = {
        reply: Marker().feedback(card_for(expected), reply, SOURCE).verdict for reply in right + wrong
    }
    assert verdicts == dict.fromkeys(right, "right") | dict.fromkeys(wrong, "wrong")


@given(st.text(max_size=60), st.sampled_from(["cloze", "explain"]))
def test_any_reply_gets_a_verdict_and_only_the_answer_is_right(reply, kind):
    assert Marker().feedback(card_for("rainforest", kind=kind), reply, SOURCE).verdict in ("wrong", "partly")


@given(st.text("abé91 ,.-/%&", min_size=1, max_size=20).filter(str.strip))
def test_whatever_a_teacher_types_as_the_answer_is_right(expected):
    card = card_for(" ".join(expected.split()), "What is it?", "A quote.", "question")
    assert Marker().feedback(card, expected, SOURCE).verdict == "right"


def test_an_option_is_chosen_by_its_words_or_its_letter():
    card = card_for("container", kind="choice", options=["constraint", "container"])
    verdicts = [Marker().feedback(card, reply, SOURCE).verdict for reply in ("Container", "b)", "A", "c", "")]
    assert verdicts == ["right", "right", "wrong", "wrong", "wrong"]


@pytest.mark.real_models
def test_the_real_models_mark_by_meaning():
    settings, cpu = Settings(), torch.device("cpu")
    marker = Marker(open_checker(settings.checker, cpu, "auto"), TextEmbedder(locate(settings.embedder), cpu))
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


def test_a_near_miss_comes_back_within_a_day_and_an_overruled_one_as_if_right():
    exercise, at = Exercise(), datetime(2030, 1, 1, tzinfo=UTC)
    for _ in range(3):
        at = record_attempt(exercise, "right", at)
    assert record_attempt(exercise, "partly", at) - at == timedelta(days=1)
    assert overrule(exercise, "right", at) - at > timedelta(days=10)
    assert (exercise.attempts, exercise.misses, exercise.self_marked) == (4, 0, True)
