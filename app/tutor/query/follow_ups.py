"""Tell a question that leans on the ones before it from one that stands alone."""

import re
from collections.abc import Sequence

from app.index.words import terms
from app.tutor.history.tables import Turn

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
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]")
_MOST_TERMS = 5


def subject_followed(question: str, history: Sequence[Turn]) -> str | None:
    """The subject on which a follow-up leans, which may be empty. None for a question that stands alone."""
    last = next((turn for turn in reversed(history) if turn.found), None)
    if last is None or stands_alone(question):
        return None
    return last.question if last.subject is None else last.subject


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


def own_terms(question: str) -> set[str]:
    """The question's terms that name a subject."""
    return set(terms(question)) - _ONLY_ASKS
