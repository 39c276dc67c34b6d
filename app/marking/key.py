"""What a reply is marked against, and the verdicts that it can get."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["right", "partly", "wrong"]


@dataclass(frozen=True)
class Key:
    question: str
    answer: str
    """A term, a figure or a few sentences. It is fixed before the reply is seen."""
    quote: str = ""
    """The book's words, to show with the verdict."""
    aliases: Sequence[str] = ()
