"""Drop the numbers that a poem, a contract or a manuscript has in its margin, against every line or fifth."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from app.library.pdf.lines import Line, Sheet
from app.library.pdf.prose import is_fixed_width
from app.library.text import ends_sentence

_LEADING, _TRAILING = re.compile(r"(\d{1,4})(?: |$)"), re.compile(r" (\d{1,4})$")
_STEPS = {1: 5, 5: 2, 10: 2}
"""How far one is from the next, and how many it then takes to be sure."""
_SAME_PLACE_POINTS = 16
_RUNNING_ON = 0.3
_SHORTEST_LINE = 15  # characters


class _Number(NamedTuple):
    value: int
    holder: Line
    rest: Line | None
    """Of the line that holds it."""


def strip_line_numbers(sheet: Sheet) -> None:
    by_place: defaultdict[int, list[_Number]] = defaultdict(list)
    for line in sheet.lines:
        if (found := _LEADING.match(line.text)) and (
            found.end() == len(line.text) or found.end() in line.gaps
        ):
            rest = line.part(found.end()) if found.end() < len(line.text) else None
            by_place[-1 if line.left < sheet.width / 2 else 1].append(_Number(int(found[1]), line, rest))
        elif line.gaps and (found := _TRAILING.search(line.text)) and found.start(1) in line.gaps:
            by_place[1].append(_Number(int(found[1]), line, line.part(0, found.start())))
    for side, numbers in by_place.items():
        edges = sorted(number.holder.left if side < 0 else number.holder.right for number in numbers)
        numbers = [
            number
            for number in numbers
            if abs((number.holder.left if side < 0 else number.holder.right) - edges[len(edges) // 2])
            < _SAME_PLACE_POINTS
        ]
        rests = {number.holder: number.rest for number in numbers}
        text = [kept for line in sheet.lines if (kept := rests.get(line, line))]
        if _count_lines(sorted(numbers, key=lambda number: number.holder.top), text):
            sheet.lines = text


def _count_lines(numbers: list[_Number], text: list[Line]) -> bool:
    """A list, a table or a listing may count its lines too, but they do not run on from one to the next."""
    steps = {b.value - a.value for a, b in pairwise(numbers)}
    if len(steps) != 1 or len(numbers) < _STEPS.get(step := steps.pop(), len(numbers) + 1):
        return False
    top, bottom = numbers[0].holder.top, numbers[-1].holder.bottom
    counted = [line for line in text if top < line.bottom and line.top < bottom]
    is_running_text = [
        len(line.text) >= _SHORTEST_LINE and not line.gaps and not is_fixed_width(line) for line in counted
    ]
    if sum(is_running_text) <= len(counted) / 2:
        return False
    if step > 1:
        return (
            numbers[0].value % step == 0
            and 0 <= len(counted) - 1 - step * (len(numbers) - 1) < len(numbers) * 2
        )
    running_on = sum(not ends_sentence(a.text) and b.text[0].islower() for a, b in pairwise(counted))
    return running_on >= _RUNNING_ON * len(counted) and any("." in line.text for line in counted)
