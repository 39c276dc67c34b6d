import re

import pytest
import typer

from app.clean_text import one_line
from app.evaluation.marks import mark
from app.evaluation.questions import read_questions
from benchmarks.exam import __main__ as exam
from tests.evaluation.replies import reply

QUESTIONS = read_questions(exam.QUESTIONS)


@pytest.mark.parametrize("known", QUESTIONS, ids=lambda known: known.kind)
def test_the_book_s_own_words_earn_full_marks_and_the_question_s_earn_none(known):
    assert known.context in one_line(re.sub(r"(?m)^#+ ", "", exam.BOOK.read_text(encoding="utf-8")))
    marks = mark(known, reply(known.context))
    assert marks.right
    assert marks.covered in (None, 1)
    echoed = mark(known, reply(known.question))
    assert not echoed.right
    assert not echoed.covered


def test_a_random_model_is_shown_every_question_and_fails(tiny, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BOOKWARM_DATABASE_URL", f"sqlite:///{tmp_path / 'real.db'}")
    with pytest.raises(typer.Exit) as stopped:
        exam.sit(exam.BAR, **tiny)
    said = capsys.readouterr().out
    asked = [question for known in QUESTIONS for question in [*known.earlier, known.as_typed]]
    assert re.findall(r"^Q: (.*?)\nA: ", said, re.MULTILINE | re.DOTALL) == asked
    score = len(re.findall(r"^Right \(", said, re.MULTILINE))
    assert said.endswith(f"{score} of 12 right with {tiny['model']}. The bar is {exam.BAR}.\n")
    assert stopped.value.exit_code == 1
    assert not list(tmp_path.iterdir())


def test_a_score_at_the_bar_passes(tiny, monkeypatch, capsys):
    monkeypatch.setattr(exam, "_is_answered", lambda _client, _book, known: known.kind == "choice")
    exam.sit(2, **tiny)
    assert "2 of 12 right" in capsys.readouterr().out
