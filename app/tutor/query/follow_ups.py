"""Tell a question that leans on the ones before it from one that stands alone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from app.index.words import terms
from app.retrieval.recall import Thread
from app.tutor.history.tables import Turn
from app.tutor.query.restating import restated

_POINTS_BACK = re.compile(
    r"\b(it|its|they|them|their|he|him|his|she|her|these|those|ones?|others?|another|else|former|latter)\b"
    r"|(?<!\bis )(?<!\bare )\bthere\b|\b(this|that|then|next|afterwards)\b",
    re.IGNORECASE,
)
_CARRIES_ON = re.compile(r"\W*(and|but|so|also|then|what about|how about)\b", re.IGNORECASE)
_ONLY_ASKS = frozenset(
    terms(
        "just now tell me more about please explain again mean meant simply simpler give can could you show "
        "example hint answer don't understand go on continue really many much long often so why happened "
        "after before next later exactly else another one he she him her his them i year come "
        "say says said sure certain elaborate rephrase confused help ask asks solve quiz"
    )
)
_AGAIN = re.compile(
    r"\b(explain|understand|mean|answer|hint|again|simpl\w+|sure|certain|rephrase)\b", re.IGNORECASE
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]")
_MOST_TERMS = 5


def thread_of(question: str, history: Sequence[Turn]) -> Thread | None:
    """None unless it is a follow-up. A turn that found nothing gives nothing to lean on."""
    last = next((turn for turn in reversed(history) if turn.found), None)
    if last is None or stands_alone(question):
        return None
    subject = last.question if last.subject is None else last.subject
    # A summary or a list has said too much to search with, and a hint nothing yet.
    answered = last.task == "question" and last.mode != "hint"
    if subject and (asks_again(question) or (last.mode == "hint" and not own_terms(question))):
        thread = Thread(subject, subject, "")
    else:
        said = last.answer * answered
        thread = Thread(restated(question, subject, said), subject, said)
    if last.task != "question" or not last.citations:
        return thread
    return replace(thread, page=last.citations[0]["page"], start=last.citations[0]["start"])


def stands_alone(question: str) -> bool:
    own = own_terms(question)
    if not own:
        return False
    if len(own) > _MOST_TERMS:
        return True
    if _CARRIES_ON.match(question):
        return False
    # In "When did Tesla leave his job?", the pronoun follows what it stands for.
    pointer = _POINTS_BACK.search(question)
    return pointer is None or bool(_NAME.search(question, 0, pointer.start()))


def points_back(question: str) -> bool:
    return bool(_POINTS_BACK.search(question))


def asks_again(question: str) -> bool:
    """Whether it wants the last answer once more, in other words or with more assurance."""
    return not own_terms(question) and bool(_AGAIN.search(question))


def own_terms(question: str) -> set[str]:
    """Those that name a subject."""
    return set(terms(question)) - _ONLY_ASKS
