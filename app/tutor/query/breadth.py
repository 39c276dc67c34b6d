"""A question may speak of the book as well as of its subject. Search is given only the subject.

Words such as "book" and "chapter" would lead it to the preface, where the author uses them.
"""

import re

from app.tutor.query.follow_ups import own_terms
from app.tutor.query.sides import questions_in

_OF_THE_BOOK = re.compile(
    r"\b(?:(?:according to|all over|(?:in|over) the course of|across|throughout|through|in|of|does|do|did) )?"
    r"(?:the|this) (?:(?:whole|entire|different|various|other) )?(?:(?:text)?book(?:['’]s)?|chapters)\b"
    r"(?! (?:written|by|called|named|titled)\b)"
    r"(?: (?:uses?|gives?|mentions?|describes?|discuss(?:es)?|covers?|finds?|says?"
    r"|(?:go|work)e?s? through)\b)?"
    r"|\b(?:(?:take|walk|talk) me through|as it goes(?: along| on)?|comes? up|each time)\b",
    re.IGNORECASE,
)


def speaks_of_the_book(question: str) -> bool:
    return bool(_OF_THE_BOOK.search(question))


def subject_in(question: str) -> str:
    """The question as it is, if nothing else would be left."""
    if not speaks_of_the_book(question):
        return question
    parts = (" ".join(_OF_THE_BOOK.sub(" ", part).split()) for part in questions_in(question))
    return " ".join(part for part in parts if own_terms(part)) or question
