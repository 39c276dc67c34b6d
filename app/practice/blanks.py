"""Choose the facts worth practising: a key sentence, and the words in it to ask for."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from app.books.key_sentences import Topics, equal_parts, stands_alone
from app.books.keys import NO_KEYS, ClosedKeys
from app.clean_text import one_line
from app.index.book_index import BookIndex, Sentence
from app.index.words import terms
from app.library.text import CharRange

BLANK = "____"

_SENTENCE_CHARS = range(25, 320)
_COMPARED_SENTENCES = 12
_RANK_DECAY = 0.9
_ANY_TERM = 3.0
_FEWEST_CLUES = 2
_JOINING = r"(?:an?|the|and|or|of|in|on|to|that|which|because|for|if|when|is|are|by|with|it|them|this)\b"
_TERM = rf"(?!{_JOINING})[^\W\d_][\w-]+"
_STOP = rf"(?= {_JOINING}|[,.;:)”\"]|$)"
_PHRASE = rf"{_TERM}(?: of {_TERM}|(?: {_TERM}){{0,2}}?)"
# What a teacher would ask for, and how much each sort is worth beside the weight of its terms: a term that
# is named, one that is defined, a figure, a name, a noun, a word of Chinese or Japanese, any long word.
_SORTS = [
    (re.compile(rf"\b(?:called|known as|named) (?:an? |the )?[“\"]?({_PHRASE}){_STOP}"), 3.0),
    (re.compile(rf"\b[Aa]n? ({_PHRASE}) (?:is an?|is the|refers to|means)\b"), 3.0),
    (re.compile(r"(?<![\w.,(–-])(\d+(?:[.,]\d+)*%?)(?![\w–-]|[.,]\d)"), 1.6),
    (re.compile(r"(?<=[a-z,] )([A-Z][\w-]+(?: (?:of |de |van |von )?[A-Z][\w-]+)*)"), 1.6),
    (re.compile(rf"\b(?:an?|the|of) ([^\W\d_][\w-]{{3,}}(?: {_TERM})??){_STOP}"), 1.2),
    (
        re.compile(r"(?<![\u30a0-\u30ff])([\u30a0-\u30ff]{3,})|(?<![\u3400-\u9fff])([\u3400-\u9fff]{2,4})"),
        1.0,
    ),
    (re.compile(r"(?<!\S)([^\s\d.,;:!?()“”\"'’]{5,20})(?=[\s.,;:]|$)"), 0.4),
]


@dataclass(frozen=True)
class Blank:
    quote: Sentence
    span: CharRange
    """Within the quote."""

    @property
    def expected(self) -> str:
        return self.quote.text[slice(*self.span)]

    @property
    def cloze(self) -> str:
        text = self.quote.text
        return one_line(f"{text[: self.span[0]]}{BLANK}{text[self.span[1] :]}")


def blanks(
    index: BookIndex,
    sentences: Sequence[Sentence],
    count: int,
    used: Collection[str],
    titles: str = "",
    keys: ClosedKeys = NO_KEYS,
) -> list[Blank]:
    """Up to `count`, spread over the sentences and in their order.

    None is from a sentence whose text is in `used`, or that would give away one of the `keys`.
    """
    offers = [_best_first(Topics(index, part, titles)) for part in equal_parts(sentences, count)]
    chosen: list[Blank] = []
    quoted, asked_for = set(used), set[str]()
    while offers and len(chosen) < count:
        offer = offers.pop(0)
        fresh = (b for b in offer if b.quote.text not in quoted and b.expected.casefold() not in asked_for)
        if blank := next((b for b in fresh if not keys.hides(b.quote)), None):
            chosen.append(blank)
            quoted.add(blank.quote.text)
            asked_for.add(blank.expected.casefold())
            offers.append(offer)
    return sorted(chosen, key=lambda blank: blank.quote)


def _best_first(topics: Topics) -> Iterator[Blank]:
    """A good blank in a lesser sentence comes before a poor one in the key sentence."""
    usable = (s for s in topics.key_sentences() if stands_alone(s) and len(s.text) in _SENTENCE_CHARS)
    while batch := list(islice(usable, _COMPARED_SENTENCES)):
        worths = {
            blank: worth * _RANK_DECAY**rank
            for rank, sentence in enumerate(batch)
            for blank, worth in _candidates(sentence, topics)
        }
        yield from sorted(worths, key=lambda blank: -worths[blank])


def _candidates(sentence: Sentence, topics: Topics) -> Iterator[tuple[Blank, float]]:
    for pattern, worth in reversed(_SORTS):  # so that a span of two sorts ends with the better worth
        for match in pattern.finditer(sentence.text):
            blank = Blank(sentence, match.span(match.lastindex or 0))
            wanted, clues = set(terms(blank.expected)), set(terms(blank.cloze))
            if wanted and wanted.isdisjoint(clues) and len(clues) >= _FEWEST_CLUES:
                yield blank, worth * (_ANY_TERM + fmean(map(topics.weight, wanted)))
