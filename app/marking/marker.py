"""The one marker, for chat, lessons, practice and exams: does a learner's reply agree with the key?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from app.decoders.skills import Prompter, Skill

Verdict = Literal["right", "partly", "wrong"]

_SURE = 0.7


@dataclass(frozen=True)
class Key:
    question: str
    answer: str
    """A term, a figure or a few sentences. It is fixed before the reply is seen."""
    quote: str = ""
    """The book's words."""
    aliases: Sequence[str] = ()


def _case(question: str, answer: str, reply: str) -> str:
    return f"Question: {question}\nKey: {answer}\nStudent: {reply}"


MARKING = Skill(
    "Mark a student's reply against the key. Say right if it means the same, and wrong if it does not.",
    (
        (_case("What is a piece for two players called?", "duet", "a duo"), "right"),
        (_case("Which is longer, the Nile or the Rhine?", "The Nile", "the Rhine is longer"), "wrong"),
    ),
    (
        (_case("What is the capital of Peru?", "Lima", "I think it's Lima"), "right"),
        (_case("What is the capital of Peru?", "Lima", "I think it's Cusco"), "wrong"),
    ),
)


async def mark(reply: str, key: Key, prompter: Prompter) -> Verdict | None:
    """None if it is unsure, or no decoder is fit to judge. Raises as `Decoder.generate` does."""
    if not (said := reply.strip().casefold()):
        return "wrong"
    if said in (name.casefold() for name in (key.answer, *key.aliases)):
        return "right"
    if not await prompter.can(MARKING):
        return None
    chances = await prompter.chances(MARKING, _case(key.question, key.answer, reply), ("right", "wrong"))
    return "right" if chances["right"] >= _SURE else "wrong" if chances["wrong"] >= _SURE else None
