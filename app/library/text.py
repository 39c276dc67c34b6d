"""Cut text into sentences and passages.

A span is a pair of character offsets, so whatever is cut out is always the page's own words.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from app.library.gaps import GAP_LINE
from app.library.rows import ROW

CharRange = tuple[int, int]

_PASSAGE_WIDTH = 560  # about 90 English words
_LONGEST_SENTENCE = 600
_SHORTEST_SENTENCE = 20
_RANGES_SHOWN = 12

_STOPS, _UNSPACED_STOPS = ".!?…؟۔।॥", "。！？"
_ALL_STOPS = tuple(_STOPS + _UNSPACED_STOPS)
_CLOSERS = "\"'”’)]」』）"
_NOTE_MARKS = r"(?:\[\d{1,3}\])*+"
_LAST_NOTE_MARK = re.compile(r"\[\d{1,3}\]$")
_SENTENCE_END = re.compile(
    rf"[{_STOPS}]++[{re.escape(_CLOSERS)}]*+{_NOTE_MARKS}(?=\s)|[{_UNSPACED_STOPS}]+[{re.escape(_CLOSERS)}]*"
)
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Rev|No|Vol|Fig|Eq|vs?|cf|ca?|al|pp?|e\.g|i\.e)\.$"
)
_NUMBERED_HEADING = re.compile(r"\n\d+(\.\d+)+\.? [^\W\d]")
_SPREAD = re.compile(r"(\d{1,5}|[ivxlc]+)[-–](\d{1,5}|[ivxlc]+)")
_LINE = re.compile(r".*\S")
_NEXT_CHARACTER = re.compile(r"\s*(\S)")


def printed_numbers(label: str) -> list[str]:
    """A page's label, and the two numbers in it if it is that of a spread."""
    if (spread := _SPREAD.fullmatch(label)) is None:
        return [label]
    # With a hyphen, "3-7" is more often page 7 of chapter 3.
    in_turn = (spread[1] + spread[2]).isdecimal() and int(spread[1]) + 1 == int(spread[2])
    return [label, *spread.groups()] if "–" in label or in_turn else [label]


def name_pages(pages: Sequence[int]) -> str:
    """[1, 2, 3, 7] becomes "pages 1-3, 7"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    rest = sum(map(len, runs[_RANGES_SHOWN:]))
    listed = ", ".join(names[:_RANGES_SHOWN]) + (f" and {rest} more" if rest else "")
    return f"page {listed}" if len(pages) == 1 else f"pages {listed}"


def ends_sentence(text: str) -> bool:
    if text.endswith("]"):
        text = _LAST_NOTE_MARK.sub("", text)
    return text.rstrip(_CLOSERS).endswith(_ALL_STOPS)


def is_unspaced(character: str) -> bool:
    """Whether it is of a script that puts no spaces between words. Korean is as wide, but does."""
    return unicodedata.east_asian_width(character) in ("W", "F") and not "\uac00" <= character <= "\ud7a3"


def sentences(text: str, breaks: Collection[int] = ()) -> list[CharRange]:
    """Ordered, disjoint spans that cover everything but white space and gaps. None runs over a break.

    A line that ends no sentence, such as a heading or a line of code, joins what follows it. A table's
    row stands alone.
    """
    return [span for run in _runs(text, breaks) for span in run]


def passages(text: str, breaks: Collection[int] = ()) -> list[CharRange]:
    """Runs of whole sentences, of about equal length, that cover the page. None runs over a break."""
    return [passage for run in _runs(text, breaks) for passage in _grouped(run)]


def lines(text: str, breaks: Collection[int] = ()) -> list[re.Match[str]]:
    """Those that are not blank, with their indents. None runs over a break."""
    edges = sorted({0, len(text), *breaks})
    return [line for first, last in pairwise(edges) for line in _LINE.finditer(text, first, last)]


def _runs(text: str, breaks: Collection[int]) -> Iterator[list[CharRange]]:
    """The sentences from each break or gap to the next."""
    gaps = [gap.span() for gap in GAP_LINE.finditer(text)]
    for first, last in pairwise(sorted({0, len(text), *breaks, *(edge for gap in gaps for edge in gap)})):
        if not any(start <= first < end for start, end in gaps):
            yield [(first + start, first + end) for start, end in _sentences(text[first:last])]


def _sentences(text: str) -> list[CharRange]:
    spans: list[CharRange] = []
    start = 0
    headings = (heading.start() for heading in _NUMBERED_HEADING.finditer(text))
    rows = [row.span() for row in ROW.finditer(text)]
    edges = {len(text), *(edge for row in rows for edge in row)}
    stops = (end for end in _sentence_ends(text) if not any(first < end < last for first, last in rows))
    for end in sorted({*stops, *headings, *edges}):
        if end in edges or len(text[start:end].strip()) >= _SHORTEST_SENTENCE:
            spans.extend(_within_limit(text, start, end))
            start = end
    return spans


def _grouped(spans: list[CharRange]) -> list[CharRange]:
    if not spans:
        return []
    first, last = spans[0][0], spans[-1][1]
    width = (last - first) / max(1, round((last - first) / _PASSAGE_WIDTH))
    grouped: dict[int, CharRange] = {}
    for start, end in spans:
        group = int(((start + end) / 2 - first) // width)
        grouped[group] = (grouped.get(group, (start, end))[0], end)
    return list(grouped.values())


def _sentence_ends(text: str) -> Iterator[int]:
    for match in _SENTENCE_END.finditer(text):
        end = match.end()
        following = _NEXT_CHARACTER.match(text, end)
        if not following:
            continue
        ends_line = text.startswith("\n", end)
        if ends_line or not (following[1].islower() or _ABBREVIATION.search(text, max(0, end - 6), end)):
            yield end


def _within_limit(text: str, start: int, end: int) -> Iterator[CharRange]:
    """Trim a span, and break an overlong one at the best place that it offers."""
    while (first := _NEXT_CHARACTER.match(text, start, end)) is not None:
        start, cut = first.start(1), end
        if end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            breaks = (
                text.rfind(mark, start + _LONGEST_SENTENCE // 3, limit) for mark in ("\n", "; ", ", ", " ")
            )
            cut = next((place + 1 for place in breaks if place >= 0), limit)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
