"""Mend a slip of the finger in a question, by the book's own words."""

import re
from difflib import get_close_matches

from app.search.index import BookIndex
from app.search.words import terms

_LONG_WORD = re.compile(r"\b[A-Za-z]{6,30}\b")
_ALIKE = 0.85  # one wrong letter in a stem of seven
_ALIKE_AS_WRITTEN = 0.8


def respelt(question: str, index: BookIndex) -> str:
    """Only a word that the book never uses is changed, and only to one that is very like it."""

    def mended(word: re.Match[str]) -> str:
        typed, vocabulary = next(iter(terms(word[0])), None), index.lexical.vocabulary
        if typed is None or typed in vocabulary:
            return word[0]
        for term in get_close_matches(typed, [t for t in vocabulary if t[:2] == typed[:2]], 1, _ALIKE):
            passage = index.text(int(index.lexical.scores(term).argmax()))
            spellings = [w.lower() for w in _LONG_WORD.findall(passage) if terms(w) == [term]]
            # Stems are more alike than their words: "specific" is no slip for "species".
            return next(iter(get_close_matches(word[0].lower(), spellings, 1, _ALIKE_AS_WRITTEN)), word[0])
        return word[0]

    return _LONG_WORD.sub(mended, question)
