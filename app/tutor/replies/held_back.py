"""Keep closed keys out of the study aids that a decoder words: summaries, quizzes and lists of terms.

It is shown none of the keys' sentences, but it may hold the whole book, or know the subject. So its words are
checked too.
"""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from itertools import pairwise

from app.books.keys import ClosedKeys
from app.index.book_index import Sentence
from app.library import text
from app.tutor.generation import Writer
from app.tutor.prompts import Request
from app.tutor.replies.reply import Reply, Writing
from app.tutor.routing.planner import Plan
from app.tutor.verify.review import Basis


def guarded(reply: Reply, keys: ClosedKeys, asked: str = "") -> Reply:
    return Guarded(reply, keys, asked) if keys else reply


@dataclass(frozen=True)
class Guarded:
    """A reply without the sentences and quotes that would give a key away, and with a note of that."""

    reply: Reply
    keys: ClosedKeys
    asked: str

    @property
    def quotes(self) -> Sequence[Sentence]:
        return self.keys.shown(self.reply.quotes, self.asked)

    def first_request(self, plan: Plan) -> Request | None:
        return self.reply.first_request(plan)

    async def write(self, writer: Writer) -> Writing:
        """Each sentence waits until it is whole."""
        waiting, begun = "", False
        async with aclosing(self.reply.write(writer)) as writing:
            async for item in writing:
                whole = _sentences(waiting + item if isinstance(item, str) else waiting)
                waiting = whole.pop() if isinstance(item, str) else ""
                passed = "".join(map(self._passed, whole))
                if passed := passed if begun else passed.lstrip():
                    begun = True
                    yield passed
                if isinstance(item, Basis):
                    if not begun:
                        yield self.keys.note
                    yield self._basis(item) if begun else Basis()

    def _passed(self, sentence: str) -> str:
        """One that is dropped still ends its paragraph."""
        if not self.keys.given_away_by(sentence, self.asked):
            return sentence
        return sentence[len(sentence.rstrip("\n")) :]

    def _basis(self, basis: Basis) -> Basis:
        return replace(
            basis,
            quotes=self.keys.shown(basis.quotes, self.asked),
            sources=basis.sources and self.keys.shown(basis.sources, self.asked),
            notes=[*basis.notes, self.keys.note],
        )


def _sentences(words: str) -> list[str]:
    """At least one, each with the space after it, so that they join up again."""
    starts = [start for start, _ in text.sentences(words)]
    return [words[start:end] for start, end in pairwise([0, *starts[1:], len(words)])]
