"""Mend a slip of the finger in a question, by the book's own words."""

import re
from string import digits

from rapidfuzz import fuzz, process

from app.index.book_index import BookIndex
from app.index.words import terms
from app.library.notation import SUBSCRIPTS

_LONG_WORD = re.compile(r"\b[A-Za-z]{6,30}\b")
_FORMULA = re.compile(r"\b[A-Z][A-Za-z]*[0-9][A-Za-z0-9]*\b")
_LOWERED = str.maketrans(digits, SUBSCRIPTS[: len(digits)])
_ALIKE = 85  # per cent: one wrong letter in a stem of seven
_ALIKE_AS_WRITTEN = 80


def respelt(question: str, index: BookIndex) -> str:
    """Only a word that the book never uses is changed, and only to one that is very like it."""

    def as_printed(formula: re.Match[str]) -> str:
        """To the search models, H2O and H₂O have little in common."""
        passage = index.text(int(index.lexical.scores(formula[0]).argmax()))
        printed = formula[0].translate(_LOWERED)
        return printed if printed in passage else formula[0]

    def mended(word: re.Match[str]) -> str:
        typed, vocabulary = next(iter(terms(word[0])), None), index.lexical.vocabulary
        if typed is None or typed in vocabulary:
            return word[0]
        if not (term := _nearest(typed, [t for t in vocabulary if t[:2] == typed[:2]], _ALIKE)):
            return word[0]
        passage = index.text(int(index.lexical.scores(term).argmax()))
        spellings = [w.lower() for w in _LONG_WORD.findall(passage) if terms(w) == [term]]
        # Stems are more alike than their words: "specific" is no slip for "species".
        return _nearest(word[0].lower(), spellings, _ALIKE_AS_WRITTEN) or word[0]

    return _FORMULA.sub(as_printed, _LONG_WORD.sub(mended, question))


def _nearest(word: str, choices: list[str], least_alike: int) -> str | None:
    found = process.extractOne(word, choices, scorer=fuzz.ratio, score_cutoff=least_alike)
    return found[0] if found else None
