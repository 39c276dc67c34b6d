"""Guess a tree of a reply's next tokens, from its prompt and from what the model has lately thought likely.

A pass over several tokens costs little more than a pass over one, since both read all of the weights. The
guesses are only ever checked against what the model itself chooses, so they cannot change a reply.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from models.engine.sampling import Prediction

Chances = dict[int, float]
"""Of some tokens, to come next."""
Context = tuple[int, ...]
Recycled = dict[int, Chances]
"""What the model has expected after each token. All replies share it, so it holds nobody's phrases."""

# How far each source is trusted over those before it. Text is looked up by its last one to four tokens.
_TRUST_IN_TEXT = (0.2, 0.35, 0.5, 0.6)
_TRUST_IN_PAIR = 0.6
# A whole book has most shorter runs somewhere, by chance.
_BOOK_MATCH, _TRUST_IN_BOOK = 3, 0.4
_NEWEST_WEIGHT = 0.4
_KEPT_CANDIDATES = 8
_LATEST_PLACES = 8
_LEAST_CHANCE = 0.02


class Speculator:
    def __init__(self, prompt: Iterable[int], book: NDArray[np.int32]) -> None:
        self.recycled: Recycled = {}
        self._book = book
        self._ending: Context = ()
        self._followers: defaultdict[Context, list[int]] = defaultdict(list)
        self._after_pair: dict[Context, Chances] = {}
        for token in prompt:
            self.add(token)

    def add(self, token: int) -> None:
        for start in range(len(self._ending)):
            self._followers[self._ending[start:]].append(token)
        self._ending = _extended(self._ending, token)

    def tree(self, most: int) -> tuple[list[int], list[int]]:
        """The last token and the likeliest ways to go on from it, and the places of their parents."""
        tokens: list[int] = []
        parents: list[int] = []
        frontier = [(-1.0, 0, self._ending)]  # minus its chance, its parent, and the text up to it
        while frontier and len(tokens) < most:
            minus_chance, parent, context = heapq.heappop(frontier)
            tokens.append(context[-1])
            parents.append(parent)
            for token, chance in self._chances(context).items():
                if -minus_chance * chance >= _LEAST_CHANCE:
                    heapq.heappush(
                        frontier, (minus_chance * chance, len(tokens) - 1, _extended(context, token))
                    )
        return tokens, parents

    def learn(self, tokens: Sequence[int], parents: Sequence[int], predictions: Sequence[Prediction]) -> None:
        """From every row of a tree, the wrong guesses too. Before any of it is added."""
        for row, (token, prediction) in enumerate(zip(tokens, predictions, strict=True)):
            weights = np.exp(prediction.scores - prediction.scores[0])
            shares = (weights / weights.sum())[:_KEPT_CANDIDATES].tolist()
            expected = dict(zip(prediction.tokens.tolist(), shares, strict=False))
            self._after_pair[(tokens[parents[row]], token) if row else self._ending[-2:]] = expected
            mixed = _mixed(self.recycled.get(token, expected), expected, _NEWEST_WEIGHT)
            self.recycled[token] = dict(sorted(mixed.items(), key=lambda each: -each[1])[:_KEPT_CANDIDATES])

    def _chances(self, context: Context) -> Chances:
        chances = self.recycled.get(context[-1], {})
        if expected := self._after_pair.get(context[-2:]):
            chances = _mixed(chances, expected, _TRUST_IN_PAIR)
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


def _extended(context: Context, token: int) -> Context:
    return (*context, token)[-len(_TRUST_IN_TEXT) :]


def _shares(followers: list[int]) -> Chances:
    latest = followers[-_LATEST_PLACES:]
    return {token: latest.count(token) / len(latest) for token in latest}


def _mixed(old: Chances, new: Chances, weight: float) -> Chances:
    mixed = {token: (1 - weight) * chance for token, chance in old.items()}
    for token, chance in new.items():
        mixed[token] = mixed.get(token, 0) + weight * chance
    return mixed
