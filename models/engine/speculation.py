"""Guess a tree of a reply's next tokens, from its prompt and from what the model has lately thought likely.

A pass over several tokens costs little more than a pass over one, since both read all of the weights. The
guesses are only ever checked against what the model itself chooses, so they cannot change a reply.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from models.engine.sampling import Prediction

Chances = dict[int, float]
"""Of some tokens, to come next."""
Context = tuple[int, ...]

# How far each source is trusted over those before it. Text is looked up by its last one to four tokens.
_TRUST_IN_RECYCLED = 0.6
_TRUST_IN_MISSES, _MISSES = 0.2, 3
_TRUST_IN_TEXT = (0.15, 0.2, 0.25, 0.4)
# A whole book has most shorter runs somewhere, by chance.
_BOOK_MATCH, _TRUST_IN_BOOK = 3, 0.3
_NEWEST_WEIGHT = 0.4
_KEPT_CANDIDATES = 8
_LATEST_PLACES = 8
# Even a row that waits for memory costs something in attention.
_LEAST_CHANCE = 0.01


class Recycled:
    """What the model has expected after each token. All replies share it, so it holds nobody's phrases."""

    def __init__(self) -> None:
        self._after: dict[int, Chances] = {}
        self._said = Counter[int]()
        self._total = 0
        self._commonest: Chances = {}

    def after(self, token: int) -> Chances:
        expected = self._after.get(token)
        return _mixed(self._commonest, expected, _TRUST_IN_RECYCLED) if expected else self._commonest

    def learn(self, tokens: Sequence[int], predictions: Sequence[Prediction]) -> None:
        """From every row of a tree, the wrong guesses too."""
        for token, prediction in zip(tokens, predictions, strict=True):
            expected = _expected(prediction)
            self._after[token] = _best(_mixed(self._after.get(token, expected), expected, _NEWEST_WEIGHT))

    def count(self, token: int) -> None:
        """A token that a reply has really said."""
        self._said[token] += 1
        self._total += 1
        self._commonest = _best({each: self._said[each] / self._total for each in (*self._commonest, token)})


class Speculator:
    def __init__(self, prompt: Iterable[int], book: NDArray[np.int32]) -> None:
        self._book = book
        self._ending: Context = ()
        self._after_misses: Chances = {}
        self._followers: defaultdict[Context, list[int]] = defaultdict(list)
        for token in prompt:
            self.add(token)

    def add(self, token: int) -> None:
        for start in range(len(self._ending)):
            self._followers[self._ending[start:]].append(token)
        self._ending = _extended(self._ending, token)
        self._after_misses = {}

    def missed(self, predictions: Sequence[Prediction]) -> None:
        """Of the wrong guesses at the last token, the likeliest first.

        Such a guess is often another word for the same place, which the same word would follow.
        """
        for count, prediction in enumerate(predictions[:_MISSES], 1):
            self._after_misses = _mixed(self._after_misses, _expected(prediction), 1 / count)

    def tree(self, most: int, recycled: Recycled) -> tuple[list[int], list[int]]:
        """The last token and the likeliest ways to go on from it, and the places of their parents."""
        tokens: list[int] = []
        parents: list[int] = []
        frontier = [(-1.0, 0, self._ending)]  # minus its chance, its parent, and the text up to it
        while frontier and len(tokens) < most:
            minus_chance, parent, context = heapq.heappop(frontier)
            tokens.append(context[-1])
            parents.append(parent)
            for token, chance in self._chances(context, recycled, is_root=len(tokens) == 1).items():
                if -minus_chance * chance >= _LEAST_CHANCE:
                    heapq.heappush(
                        frontier, (minus_chance * chance, len(tokens) - 1, _extended(context, token))
                    )
        return tokens, parents

    def _chances(self, context: Context, recycled: Recycled, *, is_root: bool) -> Chances:
        chances = recycled.after(context[-1])
        if is_root and self._after_misses:
            chances = _mixed(chances, self._after_misses, _TRUST_IN_MISSES)
        if context[-_BOOK_MATCH:] not in self._followers and (quoted := self._in_book(context)):
            chances = _mixed(chances, _shares(quoted), _TRUST_IN_BOOK)
        for length, trust in enumerate(_TRUST_IN_TEXT[: len(context)], 1):
            if followers := self._followers.get(context[-length:]):
                chances = _mixed(chances, _shares(followers), trust)
        return chances

    def _in_book(self, context: Context) -> list[int]:
        if len(context) < _BOOK_MATCH:
            return []
        book = self._book
        starts = np.flatnonzero(book[:-_BOOK_MATCH] == context[-_BOOK_MATCH])
        for n in range(1, _BOOK_MATCH):
            starts = starts[book[starts + n] == context[n - _BOOK_MATCH]]
        followers: list[int] = book[starts + _BOOK_MATCH].tolist()
        return followers


def _expected(prediction: Prediction) -> Chances:
    weights = np.exp(prediction.scores - prediction.scores[0])
    shares = (weights / weights.sum())[:_KEPT_CANDIDATES].tolist()
    return dict(zip(prediction.tokens.tolist(), shares, strict=False))


def _extended(context: Context, token: int) -> Context:
    return (*context, token)[-len(_TRUST_IN_TEXT) :]


def _shares(followers: list[int]) -> Chances:
    latest = followers[-_LATEST_PLACES:]
    return {token: latest.count(token) / len(latest) for token in latest}


def _best(chances: Chances) -> Chances:
    return dict(sorted(chances.items(), key=lambda each: -each[1])[:_KEPT_CANDIDATES])


def _mixed(old: Chances, new: Chances, weight: float) -> Chances:
    mixed = {token: (1 - weight) * chance for token, chance in old.items()}
    for token, chance in new.items():
        mixed[token] = mixed.get(token, 0) + weight * chance
    return mixed
