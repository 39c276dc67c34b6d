"""Questions, parsed as the tutor would."""

from app.tutor.guidance import Guidance
from app.tutor.history.tables import Turn
from app.tutor.query.parser import parse
from app.tutor.schemas import Question
from tests import textbook

BOOK = textbook.loaded()
WHOLE = range(1, 5)


def parsed(text, history=(), book=BOOK, **fields):
    return parse(Question(question=text, **fields), book, history, Guidance())


def turn(question, answer="", **fields):
    return Turn(**{"question": question, "answer": answer, "found": True, "citations": []} | fields)
