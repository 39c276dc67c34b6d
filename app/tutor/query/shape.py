"""What a question's form shows: how much it asks for, what it assumes, and what to search for."""

import re
from enum import Enum, auto

from app.tutor.query.follow_ups import own_terms
from app.tutor.query.references import COMPARES


class Shape(Enum):
    FACT = auto()
    """A name, a date, a place or a figure."""
    THING = auto()
    """One thing, which may need explaining."""
    SEVERAL = auto()
    SURVEY = auto()
    """What lies all over the book."""
    EXPLANATION = auto()

    @property
    def is_single(self) -> bool:
        """Whether a few words in one place may answer it."""
        return self in (Shape.FACT, Shape.THING)


# The first that matches decides. A wrong guess only changes how much is read and said.
_CUES = [
    (
        Shape.SURVEY,
        r"\b(?:across|throughout|through|all over|course of|whole|entire) (?:\w+ ){0,2}book\b"
        r"|\bevery\b|\bchapters\b|\ball the\b|\bas (?:it|the book) goes\b"
        r"|^\W*(?:where\b[^.?]*|(?:what|which) (?:\w+ )*\w+[^\Ws]s (?:\w+ )*does)"
        r" (?:the|this) (?:text)?book\b",
    ),
    (
        Shape.EXPLANATION,
        r"\b(?:why|explain|describe|compare|differ\w*|vs)\b|\bhow (?!many|much|long|old|far|often)",
    ),
    (Shape.FACT, r"^\W*(?:\w+ )?(?:who|when|where|how|(?:what|which) year)\b"),
    (
        Shape.SEVERAL,
        r"^\W*list\b|\b(?:what|which) (?:are|were"
        r"|(?!\w+(?:ss|us|is)\b)(?!was\b|does\b|happens\b)\w{3,}s)\b",
    ),
    (Shape.THING, r"^[^.?]*\b(?:what|which|who|whom|whose|when|where|how)\b[^.?]*\W*$"),
]

_STATED_FIRST = re.compile(
    r"\W*(?:(?:since|given that|as) ([^?,]+),|([^?]+)[,.] (?:so|then),?) (?:why|how)\b", re.IGNORECASE
)

_NEXT_QUESTION = re.compile(
    r"(?<=[?.;])\s+|,?\s+(?:and|but|also)\s+(?=(?:who|what|when|where|why|how|which|is|are|does|do|can)\b)",
    re.IGNORECASE,
)
_JOINS = re.compile(rf"{COMPARES.pattern}|\b(?:and|or|from|with|than)\b|[,:]", re.IGNORECASE)
_MOST_SUB_QUERIES = 4

_OF_THE_BOOK = re.compile(
    r"\b(?:(?:according to|all over|(?:in|over) the course of|across|throughout|through|in|of|does|do|did) )?"
    r"(?:the|this) (?:(?:whole|entire|different|various|other) )?(?:(?:text)?book(?:['’]s)?|chapters)\b"
    r"(?! (?:written|by|called|named|titled)\b)"
    r"(?: (?:uses?|gives?|mentions?|describes?|discuss(?:es)?|covers?|finds?|says?"
    r"|(?:go|work)e?s? through)\b)?"
    r"|\b(?:(?:take|walk|talk) me through|as it goes(?: along| on)?|comes? up|each time)\b",
    re.IGNORECASE,
)


def shape_of(question: str) -> Shape:
    shape = next(
        (shape for shape, cue in _CUES if re.search(cue, question, re.IGNORECASE)), Shape.EXPLANATION
    )
    return Shape.SEVERAL if shape is Shape.THING and len(questions_in(question)) > 1 else shape


def assumed_by(question: str) -> str:
    """What a question of why or how takes for granted, roughly worded. Empty for any other question."""
    if stated := _STATED_FIRST.match(question):
        return stated[1] or stated[2]
    found = re.fullmatch(r"(?i)\W*(?:why|how) (?:does|did|do|is|are|was|were) ([^?.]+)\??\s*", question)
    return found[1] if found and not COMPARES.search(question) else ""


def questions_in(question: str) -> list[str]:
    return _NEXT_QUESTION.split(question)


def sub_queries_of(question: str) -> list[str]:
    """The things that a question compares, or the questions that it joins. Empty if it is about one thing.

    Each needs a search of its own, since one search finds only the commoner subject.
    """
    clauses = questions_in(question)
    parts = [part for c in clauses for part in (_JOINS.split(c) if COMPARES.search(c) else [c])]
    queries = [part.strip(" ?.") for part in parts if own_terms(part)]
    return queries[:_MOST_SUB_QUERIES] if len(queries) > 1 else []


def speaks_of_the_book(question: str) -> bool:
    return bool(_OF_THE_BOOK.search(question))


def without_the_book(question: str) -> str:
    """The question without its words about the book itself, which would lead search to the preface."""
    if not speaks_of_the_book(question):
        return question
    parts = (" ".join(_OF_THE_BOOK.sub(" ", part).split()) for part in questions_in(question))
    return " ".join(part for part in parts if own_terms(part)) or question
