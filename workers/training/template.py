"""The serving prompt as token ids, with a gap where the book goes."""

from collections.abc import Sequence

from app.library.text import ends_sentence
from app.retrieval.evidence import Excerpt
from app.tutor import prompts
from app.tutor.replies.explain import STATE
from models.chat import ChatTokenizer
from models.messages import Segment
from models.refrag.training.tree import Branch, Run, Tree


class Template:
    def __init__(self, tokenizer: ChatTokenizer) -> None:
        self.tokenizer = tokenizer
        head, _, tail = tokenizer.encode_prefix(prompts.FRAME)
        self.head = Run(_ids(head))
        """All that precedes the book."""
        self._tail = Run(_ids(tail))

    def around(self, book: Sequence[Run], questions: Sequence[Branch]) -> Tree:
        first = len(self.head.slots)
        slots = range(first, first + sum(len(run.slots) for run in book))
        return Tree([self.head, *book, self._tail], questions, slots)

    def bookless(self, questions: Sequence[Branch]) -> Tree:
        """The questions as the retrieval path would ask them."""
        (prefix,) = self.tokenizer.encode_prefix(prompts.BOOKLESS.messages)
        return Tree([Run(_ids(prefix))], questions)

    def page_mark(self, page: int) -> list[int]:
        return self.tokenizer.encode(prompts.SKELETON_PAGE.format(page))

    def heading(self, title: str) -> list[int]:
        return self.tokenizer.encode(prompts.SKELETON_HEADING.format(title))

    def question(self, excerpts: Sequence[Excerpt | str], question: str, answer: str) -> Branch:
        """The answer is written as a sentence."""
        sentence = answer[0].upper() + answer[1:] + "." * (not ends_sentence(answer))
        return self.branch(prompts.Request(prompts.asking(question, STATE), excerpts), sentence)

    def branch(self, request: prompts.Request, reply: str, *, ends: bool = True) -> Branch:
        """The decoder is given the request's opening of its turn, and is to go on with `reply`."""
        turns = prompts.messages(request)
        (asked,) = self.tokenizer.encode_suffix(prompts.FRAME, turns)
        target, end = self.tokenizer.encode(reply), self.tokenizer.end_token_id
        return Branch(
            [*_ids(asked), *self.tokenizer.encode(request.opening)],
            [*target, end] if ends and end is not None else target,
            background=self.tokenizer.count_background(prompts.FRAME, turns),
        )


def _ids(segment: Segment) -> list[int]:
    assert isinstance(segment, list)
    return segment
