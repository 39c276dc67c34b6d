"""Text as every search compares it, and the way back from a match to the text as it is stored."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from app.index.words import INDIC, UNSPACED, folded, greek_name, stem_of
from app.library.gaps import GAP
from app.library.notation import IN_THE_FIGURE, STRUCK_OUT, SUPERSCRIPTS, UNREADABLE_FORMULA
from app.library.text import CharRange

LETTER = rf"(?:[^\W\d_{UNSPACED}{SUPERSCRIPTS}]|[{INDIC}])"
"""Of a script that has spaces between its words."""

_LONGEST_WORD_CHARS = 60
_WORD = re.compile(rf"{LETTER}++(?:-\n *{LETTER}++)*|[0-9]+|[{SUPERSCRIPTS[:10]}]+|[{UNSPACED}]")
_LINE_END = re.compile("-\n *")
_AS_TYPED = dict.fromkeys("‘’‚ʼ′", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑‒–−", "-")
_AS_TYPED["—"] = " - "
# What a reader of files writes around a book's words, or in their place.
_NOT_THE_BOOKS = re.compile(
    "|".join(
        [GAP.pattern, r"\[picture[:\]]", *map(re.escape, (IN_THE_FIGURE, STRUCK_OUT, UNREADABLE_FORMULA))]
    )
)


class Word(NamedTuple):
    """A run of letters or of digits, or one character of a script that marks no words."""

    text: str
    stem: str


def fold(text: str) -> str:
    """Without case, accents, ligatures, vowel marks and typographers' signs. 10⁶ stays apart from 106."""
    return _without_notes(text).translate(_FOLDS)


def unfold(text: str, spans: Iterable[CharRange]) -> list[CharRange]:
    """Where spans of `fold(text)` lie in `text`. Each takes in the vowel marks after its last letter."""
    ends = np.cumsum([len(_FOLDS[ord(character)]) for character in _without_notes(text)])
    edges = np.array(list(spans), dtype=int).reshape(-1, 2)
    starts, stops = np.searchsorted(ends, edges.T, side="right")
    # A span may end within a ligature.
    stops = np.maximum(stops, np.searchsorted(ends, edges[:, 1]) + 1)
    return list(zip(starts.tolist(), stops.tolist(), strict=True))


def words_in(folded_text: str) -> Iterator[Word]:
    """One that a hyphen breaks at the end of a line is whole."""
    return map(_Words().__getitem__, _WORD.findall(folded_text))


def word_spans(folded_text: str) -> list[CharRange]:
    """Where each of `words_in` is."""
    return [word.span() for word in _WORD.finditer(folded_text)]


def _without_notes(text: str) -> str:
    return _NOT_THE_BOOKS.sub(lambda note: " " * len(note[0]), text)


class _Words(dict[str, Word]):
    def __missing__(self, written: str) -> Word:
        text = unicodedata.normalize("NFKC", _LINE_END.sub("", written))[:_LONGEST_WORD_CHARS]
        is_symbol = len(text) == 1 and "α" <= text <= "ω"
        self[written] = Word(text, stem_of(greek_name(text) if is_symbol else text))
        return self[written]


class _Folds(dict[int, str]):
    """Each character is folded alone, so that every offset can be traced back."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in SUPERSCRIPTS:
            plain = character
        elif unicodedata.category(character) == "Cf":  # Soft hyphens, joiners and marks of direction.
            plain = ""
        elif character.isdecimal():
            plain = str(unicodedata.decimal(character))
        elif unicodedata.decomposition(character).startswith("<fraction>"):  # 2½ is not 21/2.
            plain = f" {folded(character).replace('⁄', '/')}"
        else:
            plain = "".join(_AS_TYPED.get(each, each) for each in folded(character))
        self[code] = plain
        return plain


_FOLDS = _Folds()
