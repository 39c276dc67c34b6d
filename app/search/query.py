"""What was typed into a search box: words, and phrases in quotation marks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from app.clean_text import one_line
from app.index.words import STOPWORDS, UNSPACED
from app.search.text import Word, fold, words_in

# A phrase that is still being typed has no closing mark yet.
_PIECE = re.compile(r'["“”„«「『＂](?P<phrase>[^"“”«»」』＂]*)["“”»」』＂]?|(?P<bare>[^\s"“”„«「『＂]+)')
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def pieces_of(typed: str) -> list[tuple[str, bool]]:
    """Each phrase, and each run of other characters between spaces, with whether it was quoted."""
    found = _PIECE.finditer(one_line(typed))
    return [(text, not piece["bare"]) for piece in found if (text := piece[piece.lastindex or 0].strip())]


@dataclass(frozen=True)
class Phrase:
    """One word, or several that follow each other, whatever punctuation lies between them."""

    words: tuple[Word, ...]
    exact: bool = False
    """Otherwise a word may have any ending."""

    def starts_in(self, words: Sequence[Word]) -> list[int]:
        """If there is no whole one, where the words end with its beginning: it may go on over the page."""
        starts = [
            start
            for start in range(len(words))
            if all(map(self._is_same, self.words, words[start : start + len(self.words)]))
        ]
        return [start for start in starts if start + len(self.words) <= len(words)] or starts[:1]

    def _is_same(self, own: Word, other: Word) -> bool:
        return own.text == other.text if self.exact else own.stem == other.stem


@dataclass(frozen=True)
class Query:
    required: tuple[Phrase, ...]
    optional: tuple[Phrase, ...] = ()
    """They raise a page that has them. If nothing is required, a page needs one of these."""

    @classmethod
    def parse(cls, typed: str) -> Self:
        """Every word and phrase is required, but for common words beside others.

        Common words alone are a phrase, and so is what has no space in it, such as "well-known" or 10⁶.
        """
        pieces = [(fold(text), is_quoted) for text, is_quoted in pieces_of(typed)]
        whole = tuple(word for text, _ in pieces for word in words_in(text))
        phrases = [
            Phrase(tuple(words_in(text if is_quoted else _POSSESSIVE.sub("", text))), is_quoted)
            for text, is_quoted in pieces
        ]
        telling = [each for each in phrases if each.exact or any(w.text not in STOPWORDS for w in each.words)]
        required = dict.fromkeys(each for each in telling if each.words)
        if not required:
            return cls((Phrase(whole, exact=True),) if whole else ())
        return cls(tuple(required), (Phrase(whole),) if len(phrases) > 1 else ())

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return self.required + self.optional

    def loosened(self) -> "Query":
        """Only what is exact stays required. Where words are not marked, any pair of characters will do."""
        loose = [phrase for phrase in self.required if not phrase.exact]
        pairs = [
            Phrase(pair)
            for phrase in loose
            if any(_UNSPACED.match(word.text) for word in phrase.words)
            for pair in pairwise(phrase.words)
        ]
        exact = tuple(phrase for phrase in self.required if phrase.exact)
        return Query(exact, tuple(dict.fromkeys([*loose, *pairs, *self.optional])))
