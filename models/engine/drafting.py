"""Guess a reply's next tokens from the text that it seems to be quoting.

A pass over several tokens costs little more than a pass over one, since both read all of the weights. The
guesses are only ever checked against what the model itself chooses, so they cannot change a reply.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

# By how many of the reply's last tokens were found: the longer the match, the likelier it is to go on.
_DRAFT_TOKENS = {1: 2, 2: 4, 3: 6, 4: 8}
# A whole book has most shorter runs somewhere, by chance.
_BOOK_MATCH = 3


class Drafter:
    def __init__(self, prompt: Iterable[int], book: NDArray[np.int32]) -> None:
        self._book = book
        self._text: list[int] = []
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for token in prompt:
            self.add(token)

    def add(self, token: int) -> None:
        self._places[token].append(len(self._text))
        self._text.append(token)

    def draft(self, most: int) -> list[int]:
        """What followed the longest, and then the latest, earlier occurrence of the text's ending."""
        earlier = self._places[self._text[-1]][:-1]
        length, place = max(((self._match_length(place), place) for place in earlier), default=(0, 0))
        if length < _BOOK_MATCH and (quoted := self._from_book(min(most, _DRAFT_TOKENS[_BOOK_MATCH]))):
            return quoted
        return self._text[place + 1 : place + 1 + min(most, _DRAFT_TOKENS.get(length, 0))]

    def _from_book(self, most: int) -> list[int]:
        if len(self._text) < _BOOK_MATCH:
            return []
        book = self._book
        starts = np.flatnonzero(book[:-_BOOK_MATCH] == self._text[-_BOOK_MATCH])
        for n in range(1, _BOOK_MATCH):
            starts = starts[book[starts + n] == self._text[n - _BOOK_MATCH]]
        return book[starts[0] + _BOOK_MATCH :][:most].tolist() if len(starts) else []

    def _match_length(self, place: int) -> int:
        length, longest = 1, min(len(_DRAFT_TOKENS), place + 1)
        while length < longest and self._text[place - length] == self._text[-1 - length]:
            length += 1
        return length
