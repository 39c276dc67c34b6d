"""What routing and caching must know of a method: the words that it puts around a book."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from app.decoders.protocol import Prefix
from app.library.tables import Page
from app.settings import Settings
from app.tutor.schemas import Task
from models.messages import Message

TURN_MARKUP_TOKENS = 14
"""About what a chat template and `past_turn` add to a question and its answer."""


@dataclass(frozen=True)
class Framing:
    opening: Callable[..., tuple[Message, ...]]
    """Takes the book as text, as vectors or not at all. Nothing personal may enter it."""
    page_text: Callable[[Page], str]
    past_turn: Callable[[str, str], list[Message]]
    bare_request: Callable[[str], Message]
    """A question's turn, without evidence."""
    answer_tokens: int
    """For a request that sets no limit."""
    page_markup_tokens: int = 0
    """The most that `page_text` adds to a page's stored count."""
    most_reserve_tokens: int = 0
    bookless_tasks: tuple[Task, ...] = ()
    """Those that bring all the text that they need, and from which the rest of the book would distract."""
    unfit_for_adapters: str | None = None
    """Why a REFRAG adapter should not serve behind this opening, as a clause."""

    @cached_property
    def bookless(self) -> Prefix:
        """The retrieval path's prefix, which serves every book."""
        return Prefix("retrieval", self.opening())

    def reserve_tokens(self, settings: Settings, ceiling_tokens: int) -> int:
        """The room to keep beside a book."""
        reserve = settings.reserve_tokens
        if "reserve_tokens" not in settings.model_fields_set:
            reserve = max(reserve, min(self.most_reserve_tokens, ceiling_tokens // 3))
        return min(reserve, ceiling_tokens)
