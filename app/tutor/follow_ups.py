"""What to search for when a question leans on the ones before it."""

import re
from collections.abc import Sequence

from app.search.lexical import terms

_POINTS_BACK = re.compile(
    r"\b(it|its|they|them|their|he|him|his|she|her|that|this|those|these|one|there|then|example|more|else)\b",
    re.IGNORECASE,
)
_MOST_TERMS = 4


def search_query(question: str, earlier: Sequence[str]) -> str:
    """A follow-up such as "why?" is joined to the last question that stood on its own."""
    if not earlier or _stands_alone(question):
        return question
    subject = next(filter(_stands_alone, reversed(earlier)), earlier[0])
    return f"{subject} {question}"


def _stands_alone(question: str) -> bool:
    count = len(terms(question))
    return count > _MOST_TERMS or (count > 0 and not _POINTS_BACK.search(question))
