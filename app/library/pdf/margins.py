"""Tell running heads and page numbers from the text, by what repeats from page to page."""

import re
from collections import Counter
from typing import NamedTuple

_EDGE_LINES = 2
_LONGEST_HEAD = 100
_NEIGHBOURS = 4
_MIN_REPEATS = 3
# On a page as sparse as a slide or a flash card, a repeated line may be the content.
_MIN_BODY_LINES = 3
_ROMAN = re.compile(r"(?=.)(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


class PageBody(NamedTuple):
    lines: list[str]
    printed_number: str | None


class _Number(NamedTuple):
    line: int
    printed: str
    series: tuple[bool, int]
    """Whether it is arabic, and how far it is from the page's position. A run of pages shares one."""


def strip_margins(pages: list[list[str]]) -> list[PageBody]:
    """Take each page's lines; return them without heads and feet, and with the page's number."""
    candidates = [_numbers(lines, index) for index, lines in enumerate(pages)]
    numbers = [_confirmed(candidates, index) for index in range(len(pages))]
    repeats = Counter(text for lines in pages for text in {lines[n] for n in _edges(lines)})
    often = max(_MIN_REPEATS, len(pages) * 0.4)

    bodies = []
    for index, (lines, number) in enumerate(zip(pages, numbers, strict=True)):
        margin = {n for n in _edges(lines) if repeats[lines[n]] >= often}
        if number:
            margin.add(number.line)
        if len(lines) - len(margin) < _MIN_BODY_LINES and _mostly_sparse(pages, index):
            margin = {n for n in margin if lines[n].isdecimal()}
        body = [line for n, line in enumerate(lines) if n not in margin]
        bodies.append(PageBody(body, number.printed if number else _implied(numbers, index)))
    return bodies


def _edges(lines: list[str]) -> list[int]:
    """The lines that could be a head or a foot, outermost first."""
    places = (n for depth in range(min(_EDGE_LINES, len(lines))) for n in (depth, len(lines) - 1 - depth))
    return [n for n in dict.fromkeys(places) if len(lines[n]) <= _LONGEST_HEAD and not _is_prose(lines[n])]


def _is_prose(line: str) -> bool:
    return line.endswith((".", ",", ":", ";", "?", "!"))


def _mostly_sparse(pages: list[list[str]], index: int) -> bool:
    near = pages[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    return sum(len(lines) < 2 * _EDGE_LINES + _MIN_BODY_LINES for lines in near) > len(near) / 2


def _numbers(lines: list[str], index: int) -> list[_Number]:
    found = []
    for n in _edges(lines):
        words = re.sub(r" of \d+$", "", lines[n]).strip("-–—|[] ").split()
        for word in dict.fromkeys(words[:1] + words[-1:]):
            if word.isdecimal() and len(word) <= 4:
                found.append(_Number(n, word, (True, int(word) - index)))
            elif roman := _ROMAN.fullmatch(word):
                value = 10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2])
                found.append(_Number(n, word, (False, value - index)))
    # A bare number is likelier to be the page's than one that ends a heading.
    return sorted(found, key=lambda number: lines[number.line] != number.printed)


def _confirmed(candidates: list[list[_Number]], index: int) -> _Number | None:
    near = candidates[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    support = Counter(series for page in near for series in {number.series for number in page})
    best = max(candidates[index], key=lambda number: support[number.series], default=None)
    return best if best and support[best.series] >= _MIN_REPEATS else None


def _implied(numbers: list[_Number | None], index: int) -> str | None:
    """A chapter's first page often prints no number, but the pages after it say what it would be."""
    following = next(filter(None, numbers[index : index + _NEIGHBOURS]), None)
    if following is None:
        return None
    arabic, offset = following.series
    return str(index + offset) if arabic and index + offset >= 1 else None
