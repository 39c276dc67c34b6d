"""Split a question into what must each be searched for, since one search finds only its commoner subject."""

import re

from app.tutor.query.follow_ups import own_terms
from app.tutor.query.wording import COMPARES

_NEXT_QUESTION = re.compile(
    r"(?<=[?.;])\s+|,?\s+(?:and|but|also)\s+(?=(?:who|what|when|where|why|how|which|is|are|does|do|can)\b)",
    re.IGNORECASE,
)
_JOINS = re.compile(rf"{COMPARES.pattern}|\b(?:and|or|from|with|than)\b|[,:]", re.IGNORECASE)
_MOST_SIDES = 4


def questions_in(question: str) -> list[str]:
    return _NEXT_QUESTION.split(question)


def sides_of(question: str) -> list[str]:
    """The things that it compares, or the questions that it joins. Empty for a question about one thing."""
    clauses = questions_in(question)
    parts = [part for c in clauses for part in (_JOINS.split(c) if COMPARES.search(c) else [c])]
    sides = [part.strip(" ?.") for part in parts if own_terms(part)]
    return sides[:_MOST_SIDES] if len(sides) > 1 else []
