"""Which parts of a prompt have their KV already, so that it is a list of stored runs and fresh tokens."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from torch import Tensor

from models.engine.runner import Splice

SHORTEST_REPLY_TOKENS = 16
"""A shorter one is as quick to read again."""
# The ends of a reply can be tokenised in another way once it stands in a conversation.
_LEAST_OF_REPLY = 0.5


@dataclass(frozen=True)
class Stored:
    """Tokens of a suffix whose KV may be on disk."""

    positions: range
    origin: int
    """The position at which the first was read."""
    load: Callable[[], Future[Tensor | None]]
    """Gives their records, or None if they are to be read afresh after all."""


class Splicing:
    """For one suffix, from whose start its positions are counted. For the engine's thread."""

    def __init__(self, stored: Sequence[Stored]) -> None:
        self._stored = stored
        self._loading: list[tuple[Stored, Future[Tensor | None]]] = []
        self._loaded: list[Splice] = []

    @property
    def waiting(self) -> bool:
        return not all(future.done() for _, future in self._loading)

    def add_replies(self, replies: Iterable[tuple[list[int], Splice]], history: list[int]) -> None:
        """Use each reply's KV, as it was written, where the past turns repeat its tokens."""
        matcher = SequenceMatcher(None, [], history, autojunk=False)  # which indexes the history once
        taken = [each.positions for each in self._stored]
        for ids, kv in replies:
            matcher.set_seq1(ids)
            first, at, count = matcher.find_longest_match()
            is_free = all(span.stop <= at or at + count <= span.start for span in taken)
            if is_free and count >= _LEAST_OF_REPLY * len(ids):
                self._loaded.append(replace(kv.within(kv.at + first, kv.at + first + count), at=at))
                taken.append(range(at, at + count))

    def fetch(self, start: int, on_loaded: Callable[[], None]) -> None:
        """Begin to load what lies beyond `start`, once the request has its lease.

        That covers the records too, since each is dropped as the pages that it fills are first touched.
        """
        self._loading = [(each, each.load()) for each in self._stored if each.positions.stop > start]
        for _, future in self._loading:
            future.add_done_callback(lambda _: on_loaded())

    def tokens_from(self, start: int) -> int:
        return sum(max(0, each.positions.stop - max(start, each.at)) for each in self._splices())

    def reach(self, start: int, fresh_tokens: int) -> int:
        """Where a piece ends that reads so many tokens."""
        end = start + fresh_tokens
        for each in self._splices():
            if each.at <= end:
                end += max(0, each.positions.stop - max(start, each.at))
        return end

    def between(self, start: int, end: int, offset: int) -> list[Splice]:
        """`offset` is the suffix's place in the whole prompt."""
        parts = (each.within(start, end) for each in self._splices())
        return [replace(part, at=offset + part.at) for part in parts if part.positions]

    def drop_before(self, position: int) -> None:
        self._loaded = [each for each in self._loaded if each.positions.stop > position]

    def _splices(self) -> list[Splice]:
        if not self.waiting:
            for stored, future in self._loading:
                if not future.exception() and (records := future.result()) is not None:
                    self._loaded.append(Splice(stored.positions.start, stored.origin, records))
            self._loading = []
        return sorted(self._loaded, key=lambda each: each.at)
