"""Keep what the decoder makes up from going round in circles.

With no text to follow, a small decoder says the same thing several times. Asked for another analogy, it may
give the last one again, word for word.
"""

import re
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from app.index.book_index import Sentence
from app.tutor.generation import Writer
from app.tutor.prompts import Request
from app.tutor.replies.explain import Explanation
from app.tutor.replies.reply import Writing, breaks_after, in_sentences
from app.tutor.routing.planner import Plan
from app.tutor.verify.review import Basis

_RUN_WORDS = 3
_FEWEST_RUNS = 6
_REPEATED_SHARE = 0.6
# Problems, steps and lines of code may rightly be alike.
_NOT_PROSE = re.compile(r"\d|`|^\s*[-*•#]", re.MULTILINE)


@dataclass(frozen=True)
class Unrepeated:
    explanation: Explanation

    @property
    def quotes(self) -> Sequence[Sentence]:
        return self.explanation.quotes

    def first_request(self, plan: Plan) -> Request:
        return self.explanation.first_request(plan)

    async def write(self, writer: Writer) -> Writing:
        """If it begins as an earlier reply did, it is begun again, once."""
        earlier = " ".join(turn.answer for turn in self.explanation.query.history)
        for explanation in (self.explanation, replace(self.explanation, has_repeated=True)):
            said = ""
            async with aclosing(in_sentences(explanation.write(writer))) as writing:
                async for item in writing:
                    if isinstance(item, Basis):
                        yield item
                    elif not (said or explanation.has_repeated) and _repeats(item, earlier):
                        break
                    else:
                        if _repeats(item, said) and not _NOT_PROSE.search(said + item):
                            item = breaks_after(item) * (not said.endswith("\n"))
                        said += item
                        yield item
                else:
                    return


def _repeats(sentence: str, earlier: str) -> bool:
    own = _runs(sentence)
    return len(own) >= _FEWEST_RUNS and len(own & _runs(earlier)) >= _REPEATED_SHARE * len(own)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(*(words[n:] for n in range(_RUN_WORDS)), strict=False))
