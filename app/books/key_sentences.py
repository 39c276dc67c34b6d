"""Choose the sentences that stand for a run of text, when there is no question to search with."""

import heapq
import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from app.index.book_index import BookIndex, Sentence
from app.index.words import terms
from app.library.gaps import GAP
from app.library.text import ends_sentence

_USUAL_CHARS = range(50, 320)
_NOT_PROSE = re.compile(r"[\n=<>{}|_#*\\]|[?:]\W*$|^\W|^\d+\. ")
_REFERS = re.compile(r"\b(Figure|Table|Exercise|Section|Listing) \d")
_CHATTY = re.compile(
    r"\b(I|we|let[’']s|here|for example|figure|table|exercise|hint|see|above|below|following|previous)\b"
    r"|^(but|and|so|then|also|however|now|write|try|suppose|as an example)\b",
    re.IGNORECASE,
)
_DEFINES = re.compile(r"\b(is|are) (an?|called|known as|defined)\b|\b(means|refers to|consists of)\b")
_OPENING_BONUS = 1.0
_TITLE_BONUS = 5.0


def equal_parts(sentences: Sequence[Sentence], count: int) -> list[list[Sentence]]:
    """At most `count` runs, of about equal length, that hold every sentence once."""
    starts = list(accumulate((len(sentence.text) for sentence in sentences), initial=0))
    borders = [starts[-1] * n / count for n in range(1, count)]
    placed = ((bisect_right(borders, (starts[n] + starts[n + 1]) / 2), s) for n, s in enumerate(sentences))
    return [[s for _, s in run] for _, run in groupby(placed, key=lambda each: each[0])]


def leading(sentences: Sequence[Sentence], chars: float) -> Sequence[Sentence]:
    """As many of the first as fit, and at least one."""
    count = sum(total <= chars for total in accumulate(len(sentence.text) for sentence in sentences))
    return sentences[: max(1, count)]


def leading_words(index: BookIndex, text: str, chars: float) -> list[str]:
    """Those that are frequent in the text and rare in the book, the most telling first, as many as fit."""
    weights: defaultdict[tuple[str, ...], float] = defaultdict(float)
    spellings: dict[tuple[str, ...], str] = {}
    for word in re.findall(r"[^\W\d_]{3,}", text):
        if own := tuple(terms(word)):
            weights[own] += max(map(index.lexical.rarity, own))
            spellings.setdefault(own, word)
    words = [spellings[own] for own in sorted(weights, key=lambda own: -weights[own])]
    return words[: bisect_right(list(accumulate(len(word) + 1 for word in words)), chars)]


class Topics:
    """What each term tells of a run of text: much if in a title, or frequent there and rare elsewhere."""

    def __init__(self, index: BookIndex, sentences: Sequence[Sentence], titles: str = "") -> None:
        self._sentences = [_without_heading(sentence) for sentence in sentences]
        self._terms = [set(terms(sentence.text)) for sentence in self._sentences]
        counts, named = Counter(term for own in self._terms for term in own), set(terms(titles))
        self._weights = {
            term: math.log(count + 0.2) * index.lexical.rarity(term) + _TITLE_BONUS * (term in named)
            for term, count in counts.items()
        }

    def weight(self, term: str) -> float:
        return self._weights.get(term, 0.0)

    def key_sentences(self) -> Iterator[Sentence]:
        """Best first. A term that has been used counts for less, so that they do not all say one thing."""
        weights = dict(self._weights)
        fitness = {
            n: _fitness(sentence) * (1 + _OPENING_BONUS / (1 + n)) / (len(self._terms[n]) + 6) ** 0.75
            for n, sentence in enumerate(self._sentences)
        }

        def entry(n: int) -> tuple[float, int]:
            return -fitness[n] * math.fsum(weights[term] for term in self._terms[n]), n

        # Worths only fall, so an entry that is still first once it is brought up to date is the best.
        queue = sorted(map(entry, fitness))
        while queue:
            current = entry(heapq.heappop(queue)[1])
            if queue and current > queue[0]:
                heapq.heappush(queue, current)
                continue
            yield self._sentences[current[1]]
            weights |= {term: weights[term] / 2 for term in self._terms[current[1]]}


def stands_alone(sentence: Sentence) -> bool:
    """Whether it is a whole statement in prose, which makes sense out of its place."""
    text = sentence.text
    return (
        ends_sentence(text)
        and not sentence.leans_back
        and not (_NOT_PROSE.search(text) or _REFERS.search(text) or GAP.search(text))
    )


def _without_heading(sentence: Sentence) -> Sentence:
    """A heading or a line of code ends in no stop, and so arrives joined to the sentence after it."""
    last_line = sentence.text.rpartition("\n")[2]
    if not (last_line[:1].isupper() and ends_sentence(last_line)):
        return sentence
    return replace(sentence, start=sentence.end - len(last_line), text=last_line)


def _fitness(sentence: Sentence) -> float:
    faults = [
        not stands_alone(sentence),
        len(sentence.text) not in _USUAL_CHARS,
        _CHATTY.search(sentence.text),
    ]
    return 0.5 ** sum(map(bool, faults)) * (1.3 if _DEFINES.search(sentence.text) else 1)
