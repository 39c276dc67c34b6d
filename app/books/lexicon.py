"""The words and phrases that a book uses, and how it writes them."""

import re
from collections import Counter
from functools import cached_property

from app.index.words import terms

_WORD_OR_BREAK = re.compile(r"[^\W_]+|[.,;:!?()\n]")
_ABBREVIATED = re.compile(r"((?:[\w-]+ ){1,6})\((?:or )?([A-Za-z]*[A-Z][A-Za-z]*[A-Z]\w*)\)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,;] )[^\W\d_][\w-]*")


def key_of(phrase: str) -> str:
    """The same for any case or ending. Small words and punctuation keep their places."""
    return " ".join(" ".join(terms(word)) or word.lower() for word in _WORD_OR_BREAK.findall(phrase))


class Lexicon:
    def __init__(self, text: str = "") -> None:
        self._text = text

    def uses(self, phrase: str) -> int:
        return self._keys.count(f" {key.replace(' ', '  ')} ") if (key := key_of(phrase)) else 0

    def is_name(self, phrase: str) -> bool:
        """Whether the book gives each of its words a capital."""
        return " ".join(word.capitalize() for word in phrase.split()) in self._text

    def mid_sentence(self, opening: str) -> str:
        """Words that begin a sentence, as the book would write them later in one."""
        first = re.match(r"[\w-]*", opening)
        assert first, "it matches the empty string"
        word, counts = first[0], self._spellings
        is_name = counts[word] > counts[word.lower()] or word[1:] != word[1:].lower()
        return opening if is_name and word != "A" else opening[:1].lower() + opening[1:]

    def other_names(self, phrase: str) -> list[str]:
        """Its abbreviations, or what it abbreviates, as in "adenosine triphosphate (ATP)"."""
        key = key_of(phrase)
        short = [short for long, short in self._abbreviations if key_of(long) == key]
        return short + [long for long, short in self._abbreviations if key_of(short) == key]

    @cached_property
    def _keys(self) -> str:
        """Each word has a space of its own on both sides, so that neighbours are both counted."""
        words = _WORD_OR_BREAK.findall(self._text)
        keys = {word: key_of(word).replace(" ", "  ") or "." for word in set(words)}
        return "".join(f" {keys[word]} " for word in words)

    @cached_property
    def _spellings(self) -> Counter[str]:
        return Counter(_MID_SENTENCE.findall(self._text))

    @cached_property
    def _abbreviations(self) -> set[tuple[str, str]]:
        found = (
            (_spelling_out(short, before.split()), short)
            for before, short in _ABBREVIATED.findall(self._text)
        )
        return {(long, short) for long, short in found if long}


def _spelling_out(short: str, before: list[str]) -> str:
    """The fewest of the last words that begin with its first letter and hold all its letters."""
    for count in range(1, len(before) + 1):
        words = " ".join(before[-count:])
        if words[0].lower() == short[0].lower() and set(short.lower().rstrip("s")) <= set(words.lower()):
            return words
    return ""
