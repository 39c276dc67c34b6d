"""Tell whether a few words are in another language than a book."""

import re

import py3langid

from app.index.book_index import BookIndex
from app.index.words import terms

_MOSTLY_KNOWN = 0.5


def is_foreign(words: str, index: BookIndex) -> bool:
    """The classifier alone takes slang and short questions for any language, so the book's words count."""
    spoken = re.findall(r"[^\W\d_]{2,}", words)
    # A word with no terms is one of English's commonest.
    known = sum(all(term in index.lexical.vocabulary for term in terms(word)) for word in spoken)
    return (
        known <= _MOSTLY_KNOWN * len(spoken)
        and bool(spoken)
        and py3langid.classify(words)[0] != index.language
    )
