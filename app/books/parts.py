"""Divide a scope into the parts that each get a line of its summary."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from itertools import groupby, islice

from app.books.contents import Contents, Entry
from app.books.key_sentences import Topics, equal_parts
from app.books.spans import Span
from app.index.book_index import BookIndex, Sentence

VERSION = 1
"""Change it when a scope would be divided or quoted differently, and kept summaries are made again."""

_PART_CHARS = 2500
_SHORTEST_PART_CHARS = 300
_FEWEST_PARTS = 3
_MOST_EQUAL_PARTS = 6
_MOST_TITLED_PARTS = 32
_MOST_SENTENCES = 60


@dataclass(frozen=True)
class Part:
    title: str | None
    cited: list[Sentence]
    """Its key sentence, then, if the parts are few and long, that of its other half."""
    others: list[Sentence]
    """The most telling first."""


def parts_of(span: Span, contents: Contents, index: BookIndex, most: int | None = None) -> list[Part]:
    """Its chapters or sections, if it has a fitting number of them, and otherwise equal runs of its text.

    Whatever `most` says, a scope of any length has a beginning, a middle and an end.
    """
    span, most = span.without_apparatus(contents), _MOST_TITLED_PARTS if most is None else most
    if not (sentences := span.sentences(index)):
        return []
    chars = _chars(sentences)
    count = max(_FEWEST_PARTS, min(round(chars / _PART_CHARS), _MOST_EQUAL_PARTS, most))
    count = min(count, 1 + chars // _SHORTEST_PART_CHARS)
    entries = _divisions(span.entries(contents))
    entries = entries if _FEWEST_PARTS <= len(entries) <= min(most, _MOST_TITLED_PARTS) else []

    starts = [entry.begins for entry in entries]
    parts, halved = [], not entries and count < min(_MOST_EQUAL_PARTS, chars // _PART_CHARS)
    for place, grouped in groupby(sentences, key=lambda s: bisect_left(starts, (s.page, s.end))):
        run, entry = list(grouped), entries[place - 1] if place else None
        run[0] = _after_heading(run[0], entry)
        titles = entry.name if entry else span.title or ""
        # One long section must not stand for half of the scope in a single line.
        for n, piece in enumerate(equal_parts(run, max(1, round(count * _chars(run) / chars)))):
            parts.append(
                _part(entry.title if entry and not n else None, Topics(index, piece, titles), halved)
            )
    return parts


def _part(title: str | None, topics: Topics, halved: bool) -> Part:
    key, *others = topics.key_sentences()
    cited = [key]
    if halved and others:
        middle = sorted(others)[len(others) // 2]
        cited += islice((other for other in others if (other < middle) != (key < middle)), 1)
    return Part(title, cited, [other for other in others[:_MOST_SENTENCES] if other not in cited])


def _divisions(inside: list[Entry]) -> list[Entry]:
    """In the order of their places, which a damaged outline may not keep."""
    outermost = min((entry.section.level for entry in inside), default=0)
    chapters = [entry for entry in inside if entry.kind == "chapter"]
    chosen = (
        chapters if len(chapters) >= _FEWEST_PARTS else [e for e in inside if e.section.level == outermost]
    )
    return sorted(chosen, key=lambda entry: entry.begins)


def _after_heading(first: Sentence, entry: Entry | None) -> Sentence:
    cut = entry.heading[1] - first.start if entry and entry.heading else 0
    rest = first.text[cut:].lstrip() if cut > 0 else ""
    return replace(first, start=first.end - len(rest), text=rest) if rest[:1].isupper() else first


def _chars(sentences: list[Sentence]) -> int:
    return sum(len(sentence.text) for sentence in sentences)
