"""The words of a page that show why it was found."""

from dataclasses import dataclass

from app.library.tables import Page
from app.library.text import CharRange, sentences
from app.search.query import Phrase, Query
from app.search.text import fold, unfold, word_spans, words_in


@dataclass(frozen=True)
class Excerpt:
    """In offsets into the page's text."""

    start: int
    end: int
    matches: list[CharRange]
    """Ordered and disjoint."""


def excerpt_of(page: Page, query: Query) -> Excerpt:
    """The sentence with most of the query's words, and the rest of any phrase or formula that it cuts."""
    found = _occurrences(page, query)

    def merit(sentence: CharRange) -> tuple[int, int]:
        here = [phrase for phrase, span in found if _meet(span, sentence)]
        return sum(len(phrase.words) for phrase in set(here)), len(here)

    start, end = max(sentences(page.text), key=merit, default=(0, 0))
    matches = _merged([span for _, span in found])
    formulas = [(mark["start"], mark["end"]) for mark in page.marks if mark["kind"] == "formula"]
    for first, last in [span for span in (*matches, *formulas) if _meet(span, (start, end))]:
        start, end = min(start, first), max(end, last)
    return Excerpt(start, end, [span for span in matches if start <= span[0] and span[1] <= end])


def _occurrences(page: Page, query: Query) -> list[tuple[Phrase, CharRange]]:
    text = fold(page.text)
    words, spans = list(words_in(text)), word_spans(text)
    phrases, found = [], []
    for phrase in query.phrases:
        for start in phrase.starts_in(words):
            covered = spans[start : start + len(phrase.words)]
            phrases.append(phrase)
            found.append((covered[0][0], covered[-1][1]))
    return list(zip(phrases, unfold(page.text, found), strict=True))


def _merged(spans: list[CharRange]) -> list[CharRange]:
    merged: list[CharRange] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def _meet(one: CharRange, other: CharRange) -> bool:
    return one[0] < other[1] and other[0] < one[1]
