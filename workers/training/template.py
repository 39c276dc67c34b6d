"""The serving prompt as token ids, with a gap where the book goes."""

from collections.abc import Sequence

import numpy as np

from app.library.text import ends_sentence
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts
from models.chat import ChatTokenizer
from models.messages import Segment, Vectors
from models.refrag.training.tree import Branch, Run, Tree


class Template:
    def __init__(self, tokenizer: ChatTokenizer, framing: Framing = prompts.FRAMING) -> None:
        self.tokenizer, self.framing = tokenizer, framing
        self._opening = framing.opening(Vectors("gap", np.zeros((1, 1), dtype=np.float16)))
        head, _, tail = tokenizer.encode_prefix(self._opening)
        self.head = Run(_ids(head))
        """All that precedes the book."""
        self._tail = Run(_ids(tail))

    def around(self, book: Sequence[Run], questions: Sequence[Branch]) -> Tree:
        return Tree([self.head, *book, self._tail], questions)

    def heading(self, title: str, page: int) -> list[int]:
        """What stands before a section's vectors when it begins a page."""
        skeleton = self.framing.skeleton
        assert skeleton, "only a skeleton has headings"
        return self.tokenizer.encode(skeleton.page.format(page) + skeleton.heading.format(title))

    def question(self, excerpts: Sequence[str], question: str, answer: str) -> Branch:
        """The answer is written as a sentence, and ends its turn."""
        (turn,) = self.tokenizer.encode_suffix(self._opening, [self.framing.fact_request(excerpts, question)])
        target = self.tokenizer.encode(answer[0].upper() + answer[1:] + "." * (not ends_sentence(answer)))
        end = self.tokenizer.end_token_id
        return Branch(_ids(turn), target if end is None else [*target, end])


def _ids(segment: Segment) -> list[int]:
    assert isinstance(segment, list)
    return segment
