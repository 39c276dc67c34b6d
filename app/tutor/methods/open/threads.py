"""What a conversation has been about, for search. The decoder reads the conversation itself."""

from collections.abc import Sequence

from app.index.book_index import Sentence
from app.library import text
from app.tutor.history.tables import Turn
from app.tutor.query.follow_ups import asks_again, stands_alone
from app.tutor.query.restating import restated
from app.tutor.schemas import Citation

_MOST_TURNS = 6


def in_full(question: str, history: Sequence[Turn]) -> str:
    """A follow-up made to stand alone. Each leans on the one before it, not on the thread's first."""
    subject = said = ""
    for turn in [turn for turn in history if turn.found][-_MOST_TURNS:]:
        if turn.task != "question":
            subject, said = turn.answer if turn.task == "quiz" else turn.subject or "", ""
        else:
            subject = turn.question if stands_alone(turn.question) else _leaning(turn.question, subject, said)
            said = "" if turn.mode == "hint" else _first_sentence(turn.answer)
    return _leaning(question, subject, said)


def last_quotes(history: Sequence[Turn]) -> list[Sentence]:
    """Of the last reply that had any, best first."""
    cited = next((turn.citations for turn in reversed(history) if turn.citations), [])
    return [Citation.model_validate(citation).as_sentence() for citation in cited]


def last_said(history: Sequence[Turn]) -> str:
    """How the last answer that found anything began."""
    return next((_first_sentence(turn.answer) for turn in reversed(history) if turn.found), "")


def _leaning(question: str, subject: str, said: str) -> str:
    if not subject:
        return question
    return subject if asks_again(question) else restated(question, subject, said)


def _first_sentence(answer: str) -> str:
    return next((answer[start:end] for start, end in text.sentences(answer)), "")
