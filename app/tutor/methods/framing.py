"""What routing and caching must know of a method: the words that it puts around a book."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property

import numpy as np

from app.decoders.protocol import Prefix
from app.library.tables import Page
from app.settings import Settings
from app.tutor.methods.skeleton import Skeleton
from app.tutor.schemas import Task
from models.messages import Message, Vectors
from models.refrag.card import Source

TURN_MARKUP_TOKENS = 14
"""About what a chat template and `past_turn` add to a question and its answer."""


@dataclass(frozen=True)
class Framing:
    name: str
    """The method's."""
    opening: Callable[..., tuple[Message, ...]]
    """Takes the book as text, as vectors or not at all. Nothing personal may enter it."""
    page_text: Callable[[Page], str]
    past_turn: Callable[[str, str], list[Message]]
    bare_request: Callable[[str], Message]
    """A question's turn, without evidence."""
    fact_request: Callable[[Sequence[str], str], Message]
    """The turn of a question with a short answer, after its excerpts. Adapters are trained on it."""
    answer_tokens: int
    """For a request that sets no limit."""
    page_markup_tokens: int = 0
    """The most that `page_text` adds to a page's stored count."""
    most_reserve_tokens: int = 0
    bookless_tasks: tuple[Task, ...] = ()
    """Those that bring all the text that they need, and from which the rest of the book would distract."""
    skeleton: Skeleton | None = None
    uses_expansion_policy: bool = False

    @cached_property
    def source(self) -> Source:
        """How an adapter's card names the words that its vectors were trained among."""
        words = [[message.role, *message.parts] for message in self.opening("")]
        described = json.dumps([words, self.skeleton and astuple(self.skeleton)])
        return Source(name=self.name, fingerprint=hashlib.sha256(described.encode()).hexdigest()[:16])

    @cached_property
    def bookless(self) -> Prefix:
        """The retrieval path's prefix, which serves every book."""
        return Prefix("retrieval", self.opening())

    @cached_property
    def frame(self) -> tuple[Message, ...]:
        """The opening, with one vector where the book goes."""
        return self.opening(Vectors("gap", np.zeros((1, 1), dtype=np.float16)))

    def reserve_tokens(self, settings: Settings, ceiling_tokens: int) -> int:
        """The room to keep beside a book."""
        reserve = settings.reserve_tokens
        if "reserve_tokens" not in settings.model_fields_set:
            reserve = max(reserve, min(self.most_reserve_tokens, ceiling_tokens // 3))
        return min(reserve, ceiling_tokens)
