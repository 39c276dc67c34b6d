"""Tell a book's language from a sample of its prose."""

from collections import Counter
from collections.abc import Sequence

import py3langid

from app.library.kinds import ENGLISH

_SAMPLE = 100
# Code, tables and a few stray words are in no language, though the classifier would name one.
_SHORTEST_JUDGED = 60
_OTHER_ALPHABET = 1.5  # bytes for each character
_LEAST_LETTERS = 0.85
_LEAST_FOREIGN = 0.25


def main_language(passages: Sequence[str]) -> str:
    """An ISO 639 code. It is English only if little else is, because the English models know nothing else."""
    step = len(passages) // _SAMPLE + 1
    languages = Counter(py3langid.classify(text)[0] for text in passages[::step] if _is_prose(text))
    judged = languages.total()
    del languages[ENGLISH]
    language, count = next(iter(languages.most_common(1)), (ENGLISH, 0))
    return language if count >= _LEAST_FOREIGN * judged else ENGLISH


def language_of(text: str) -> str | None:
    """An ISO 639 code, or None if it has too little prose to tell."""
    return str(py3langid.classify(text)[0]) if _is_prose(text) else None


def load_classifier() -> None:
    """Or the first answer would load it, on the event loop."""
    py3langid.classify("")


def _is_prose(text: str) -> bool:
    encoded = text.encode()
    letters = sum(byte > 127 or chr(byte).isalpha() or byte == ord(" ") for byte in encoded)
    telling = len(encoded) >= _SHORTEST_JUDGED or len(encoded) > _OTHER_ALPHABET * len(text)
    return telling and letters >= _LEAST_LETTERS * len(encoded)
