"""The words and phrases that a book uses, and how it writes them."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, partial

from app.index.words import terms

_WORD_OR_BREAK = re.compile(r"[^\W_]+|[.,;:!?()\n]")
_ABBREVIATED = re.compile(r"((?:[\w-]+ ){1,6})\((?:or )?([A-Za-z]*[A-Z][A-Za-z]*[A-Z]\w*)\)")
_MID_SENTENCE = re.compile(r"(?<=[a-z,;] )[^\W\d_][\w-]*")
_LONGEST_ENDING_CHARS = 2
SHORTEST_ROOT_CHARS = 5


def are_akin(one: str, other: str) -> bool:
    """Of two terms. The stemmer does not know foreign endings, as in mitochondrion and mitochondria."""
    root = max(SHORTEST_ROOT_CHARS, max(len(one), len(other)) - _LONGEST_ENDING_CHARS)
    return one == other or (one[:root] == other[:root] and one[:root].isalpha())


def key_of(phrase: str) -> str:
    """The same for any case or ending. Small words and punctuation keep their places."""
    return " ".join(" ".join(terms(word)) or word.lower() for word in _WORD_OR_BREAK.findall(phrase))


class Lexicon:
    def __init__(self, text: str = "") -> None:
        self._text = text
        self._trie: dict[tuple[str, ...], Mapping[str, Sequence[int]]] = {}

    def uses(self, phrase: str) -> int:
        """In any case, and with any endings."""
        words = tuple(key_of(phrase).split(" "))
        ends: Sequence[int] = range(len(self._words))
        for n, word in enumerate(words):
            if not (ends := self._after(words[:n], ends).get(word, ())):
                break
        return len(ends)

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

    def _after(self, opening: tuple[str, ...], ends: Sequence[int]) -> Mapping[str, Sequence[int]]:
        """The words that follow an opening, which has these `ends`, each with where it then ends.

        It is a suffix trie that grows only where it is looked into. Each level reads a word of the text at
        most once, so all the look-ups together take linear time.
        """
        if opening not in self._trie:
            following = defaultdict[str, "array[int]"](partial(array, "I"))
            words = self._words
            for end in ends:
                if end < len(words):
                    following[words[end]].append(end + 1)
            self._trie[opening] = following
        return self._trie[opening]

    @cached_property
    def _words(self) -> list[str]:
        """The text as keys."""
        written = _WORD_OR_BREAK.findall(self._text)
        keys = {word: key_of(word).split(" ") for word in set(written)}
        return [key for word in written for key in keys[word]]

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
