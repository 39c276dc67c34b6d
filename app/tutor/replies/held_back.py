"""Keep closed keys out of the study aids that a decoder words: summaries, quizzes and lists of terms.

It is shown none of the keys' sentences, but it may hold the whole book, or know the subject. So its words are
checked too.
"""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.books.keys import ClosedKeys
from app.index.book_index import Sentence
from app.tutor.generation import Writer
from app.tutor.prompts import Request
from app.tutor.replies.reply import Reply, Writing, breaks_after, in_sentences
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
        begun = False
        async with aclosing(in_sentences(self.reply.write(writer))) as writing:
            async for item in writing:
                if isinstance(item, Basis):
                    yield self._basis(item)
                elif passed := self._passed(item) if begun else self._passed(item).lstrip():
                    begun = True
                    yield passed
        if not begun:
            yield self.keys.note
            yield Basis()

    def _passed(self, sentence: str) -> str:
        return breaks_after(sentence) if self.keys.given_away_by(sentence, self.asked) else sentence

    def _basis(self, basis: Basis) -> Basis:
        return replace(
            basis,
            quotes=self.keys.shown(basis.quotes, self.asked),
            sources=basis.sources and self.keys.shown(basis.sources, self.asked),
            notes=[*basis.notes, self.keys.note],
        )
