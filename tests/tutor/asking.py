"""Questions about the textbook, interpreted as the tutor would."""

from app.tutor.history.tables import Turn
from app.tutor.query.inquiry import Interpreter
from app.tutor.schemas import Question
from tests import textbook

BOOK = textbook.loaded()


WHOLE = range(1, 5)


def interpret(text, history=(), **fields):
    return Interpreter(BOOK.index.pages, textbook.SECTIONS).interpret(
        Question(question=text, **fields), WHOLE, history
    )


def turn(question, answer="", **fields):
    return Turn(question=question, answer=answer, found=True, citations=[], **fields)
