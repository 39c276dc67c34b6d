"""The serving prompt as token ids, with a gap where the book goes."""

from collections.abc import Sequence

from app.library.text import ends_sentence
from app.tutor.methods.framing import Framing
from app.tutor.methods.guided import prompts
from models.chat import ChatTokenizer
from models.messages import Message, Segment
from models.refrag.training.tree import Branch, Run, Tree


class Template:
    def __init__(self, tokenizer: ChatTokenizer, framing: Framing = prompts.FRAMING) -> None:
        self.tokenizer, self.framing = tokenizer, framing
        self._opening = framing.frame
        head, _, tail = tokenizer.encode_prefix(self._opening)
        self.head = Run(_ids(head))
        """All that precedes the book."""
        self._tail = Run(_ids(tail))

    def around(self, book: Sequence[Run], questions: Sequence[Branch]) -> Tree:
        first = len(self.head.slots)
        slots = range(first, first + sum(len(run.slots) for run in book))
        return Tree([self.head, *book, self._tail], questions, slots)

    def bookless(self, questions: Sequence[Branch]) -> Tree:
        """As the retrieval path would ask them."""
        (prefix,) = self.tokenizer.encode_prefix(self.framing.bookless.messages)
        return Tree([Run(_ids(prefix))], questions)

    def page_mark(self, page: int) -> list[int]:
        assert self.framing.skeleton, "only a skeleton has page marks"
        return self.tokenizer.encode(self.framing.skeleton.page.format(page))

    def heading(self, title: str) -> list[int]:
        assert self.framing.skeleton, "only a skeleton has headings"
        return self.tokenizer.encode(self.framing.skeleton.heading.format(title))

    def question(self, excerpts: Sequence[str], question: str, answer: str) -> Branch:
        """The answer is written as a sentence."""
        sentence = answer[0].upper() + answer[1:] + "." * (not ends_sentence(answer))
        return self.branch(self.framing.fact_request(excerpts, question), sentence)

    def branch(self, turn: Message, reply: str, *, opening: str = "", ends: bool = True) -> Branch:
        """The decoder is given the `opening` of its turn, and is to go on with `reply`."""
        (asked,) = self.tokenizer.encode_suffix(self._opening, [turn])
        target, end = self.tokenizer.encode(reply), self.tokenizer.end_token_id
        return Branch(
            [*_ids(asked), *self.tokenizer.encode(opening)],
            [*target, end] if ends and end is not None else target,
            background=self.tokenizer.count_background(self._opening, [turn]),
        )


def _ids(segment: Segment) -> list[int]:
    assert isinstance(segment, list)
    return segment
