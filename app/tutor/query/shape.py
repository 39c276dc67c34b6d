"""What a question's form shows: how much it asks for, and what it takes for granted."""

import re
from enum import Enum, auto

from app.tutor.query.sides import questions_in
from app.tutor.query.wording import COMPARES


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
