"""Know the items of a list by their numbers or letters, which follow each other."""

import re
from collections.abc import Sequence
from itertools import pairwise

from app.library.pdf.lines import Line, Role
from app.library.pdf.numbering import ROMAN

_MARKER = re.compile(r"\(?(\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})([.)])(?= |[A-Z][a-z])")
_NEXT_ROMAN = dict(pairwise(ROMAN)) | dict(pairwise(map(str.upper, ROMAN)))


def comes_next(before: str, after: str) -> bool:
    """Of two numbers, letters or Roman numerals."""
    if before.isdecimal():
        return after == str(int(before) + 1)
    return after == _NEXT_ROMAN.get(before) or (len(before) == 1 and after == chr(ord(before) + 1))


def items_in(lines: Sequence[Line]) -> dict[Line, int]:
    """The lines that start one, each with the length of its marker."""
    marked = [
        (line, found) for line in lines if line.role is Role.TEXT and (found := _MARKER.match(line.text))
    ]
    items: dict[Line, int] = {}
    for n, (line, marker) in enumerate(marked):
        for later, following in marked[n + 1 :]:
            is_under = abs(later.left - line.left) < line.size and later.top > line.middle
            if is_under and marker[2] == following[2] and comes_next(marker[1], following[1]):
                items |= {line: marker.end(), later: following.end()}
                break
    return items
