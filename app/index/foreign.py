"""Tell whether a few words are in another language than a book."""

import re
from collections.abc import Callable

import py3langid

from app.index.words import terms

_MOSTLY_KNOWN = 0.5


def is_foreign(words: str, language: str, has_term: Callable[[str], bool]) -> bool:
    """The classifier alone takes slang and short questions for any language, so the book's terms count."""
    spoken = re.findall(r"[^\W\d_]{2,}", words)
    # A word with no terms is one of English's commonest.
    known = sum(all(map(has_term, terms(word))) for word in spoken)
    is_unfamiliar = bool(spoken) and known <= _MOSTLY_KNOWN * len(spoken)
    return is_unfamiliar and py3langid.classify(words)[0] != language
