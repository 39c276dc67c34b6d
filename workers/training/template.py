"""The serving prompt as token ids, with a gap where the book goes."""

from collections.abc import Sequence

import numpy as np

from app.library.text import ends_sentence
from app.tutor.methods.guided import prompts
from models.chat import ChatTokenizer
from models.messages import Segment, Vectors
from models.refrag.training.tree import Branch, Run, Tree


class Template:
    def __init__(self, tokenizer: ChatTokenizer) -> None:
        self.tokenizer = tokenizer
        self._opening = prompts.opening(Vectors("gap", np.zeros((1, 1), dtype=np.float16)))
        head, _, tail = tokenizer.encode_prefix(self._opening)
        self.head = Run(_ids(head))
        """All that precedes the book."""
        self._tail = Run(_ids(tail))

    def around(self, book: Sequence[Run], questions: Sequence[Branch]) -> Tree:
        return Tree([self.head, *book, self._tail], questions)

    def question(self, excerpts: Sequence[str], question: str, answer: str) -> Branch:
        """The answer is written as the worked examples are, and ends its turn."""
        (turn,) = self.tokenizer.encode_suffix(self._opening, [prompts.question_turn(excerpts, question)])
        target = self.tokenizer.encode(answer[0].upper() + answer[1:] + "." * (not ends_sentence(answer)))
        end = self.tokenizer.end_token_id
        return Branch(_ids(turn), target if end is None else [*target, end])


def _ids(segment: Segment) -> list[int]:
    assert isinstance(segment, list)
    return segment
