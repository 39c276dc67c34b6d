"""The tutor on a machine that has no room for a language model."""

import pytest

from app.decoders.picking import Pick

pytestmark = pytest.mark.real_models

WHY = "There is no room for a model. Use a model server."


@pytest.fixture
def api(serve, monkeypatch):
    monkeypatch.setattr("app.recipes.service.pick_decoder", lambda _: Pick(None, "cpu", WHY))
    return serve()


@pytest.mark.parametrize(
    ("question", "sentence", "page"),
    [
        ("Why do roots rot in clay?", "Clay holds water for too long, so roots rot in it.", 2),
        (
            "When are pears picked?\nA. while hard\nB. when soft",
            "Pears are picked while they are still hard.",
            4,
        ),
        ("Summarise chapter 3", "built by Osric Penhale in 1843.", 4),
    ],
)
def test_an_answer_is_the_books_own_sentences_and_says_why(ask, question, sentence, page):
    answer = ask(question)
    assert sentence in answer["answer"]
    assert (answer["found"], answer["citations"][0]["page"], answer["notes"]) == (True, page, [WHY])


def test_a_subject_outside_the_book_gets_no_sentences(ask):
    answer = ask("Who won the 1998 football World Cup?")
    assert (answer["found"], answer["citations"]) == (False, [])


def test_hints_still_keep_the_secret(ask):
    first = ask("Who built the first cider press?", mode="hint")
    hints = [first, *(ask("Another hint", first, mode="hint") for _ in range(2))]
    assert "page 4" in first["answer"]
    assert not any("Penhale" in str(hint) for hint in hints)


def test_a_quiz_is_left_to_practice_which_needs_no_model(api, ask):
    assert "Practise" in ask("Quiz me on chapter 1")["answer"]
    assert api.create(f"/v1/books/{ask.book['id']}/practice", count=2)
