"""What search can borrow from a conversation, when no decoder has made a follow-up stand alone."""

from collections.abc import Sequence

from app.index.book_index import Sentence
from app.index.words import terms
from app.tutor.history.tables import Turn
from app.tutor.schemas import Citation


def rewritten(question: str, history: Sequence[Turn]) -> str:
    """With the subject's telling words. Given both questions whole, search answers the earlier again."""
    subject = next((turn.subject or turn.question for turn in reversed(history) if turn.found), "")
    return " ".join([question, *(word.strip("?.") for word in subject.split() if terms(word))])


def last_quotes(history: Sequence[Turn]) -> list[Sentence]:
    """The quotes of the last reply that had any, best first."""
    cited = next((turn.citations for turn in reversed(history) if turn.citations), [])
    return [Citation.model_validate(citation).as_sentence() for citation in cited]
