"""How many of a table's first rows are its header.

A heading over two columns may have headings of its own under it, or the table's first data.
The merged cell looks the same in both, so a row joins the header only on some further sign.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Generic, TypeVar

Cell = TypeVar("Cell")

_MOST_TIERS = 5
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?:[-–/]\d{2,4})?")
_FIGURE = re.compile(r"\W*\d.*")
_WORD = re.compile(r"[^\W\d_]")


class Tiers(Generic[Cell]):
    def __init__(self, grid: Sequence[Sequence[Cell]], text: Callable[[Cell], str]) -> None:
        """A merged cell is one object in each place that it covers."""
        self._grid, self._text = grid, text

    def header(self, stated: int) -> list[Sequence[Cell]]:
        """`stated` rows are in it at least: programs mark only the first by default, and some mark all."""
        most = min(_MOST_TIERS, len(self._grid) - 1)
        stated = stated if stated <= most else 0
        tiers = [self._grid[0]]
        for n in range(1, most):
            row = self._grid[n]
            above = self._spread(tiers[-1], row)
            if self._divides(above, row, self._grid[n + 1 :], doubted=stated > 0):
                tiers[-1] = above
            elif n >= stated:
                break
            tiers.append(row)
        return tiers

    def _divides(
        self, above: Sequence[Cell], row: Sequence[Cell], rest: Sequence[Sequence[Cell]], *, doubted: bool
    ) -> bool:
        words = [self._text(cell) for cell in row]
        spans = [
            span for span in _spans(above) if self._text(above[span[0]]) and row[span[0]] is not row[span[-1]]
        ]
        under = [n for span in spans for n in span]
        beside = [n for n in range(len(row)) if n not in under]
        if not any(words[n] for n in under):
            return False
        if any(row[n] is above[n] for n in beside):
            return True
        # What a row has under a heading that it does not divide is likely a datum.
        own = [words[n] for n in beside if words[n] and self._text(above[n])]
        if any(map(_is_figure, own)):
            return False
        blank = [n for n in beside if not words[n]]
        if 0 in blank:
            return True
        names = [tuple(words[n] for n in span) for span in spans]
        if not all(_is_name(words[n]) for n in under) or any(len(set(each)) == 1 for each in names):
            return False
        if len(set(names)) < len(names):
            return True
        if not own and any(_is_figure(self._text(rest[0][n])) for n in under):
            return True
        is_only_gap = blank == beside != [] and all(self._text(later[n]) for later in rest for n in blank)
        return is_only_gap and not doubted

    def _spread(self, above: Sequence[Cell], row: Sequence[Cell]) -> Sequence[Cell]:
        """Without merging, a heading is typed over one of its columns, and the others are left blank."""
        if any(len(span) > 1 for span in _spans(above)):
            return above
        headed = [bool(self._text(cell)) for cell in above]
        words, spread = [self._text(cell) for cell in row], list(above)
        if groups := _repeats(words, headed):
            for group in groups:
                spread[group.start : group.stop] = [above[headed.index(True, group.start)]] * len(group)
            return spread
        for n in range(1, len(above)):
            if words[n] and words[n - 1] and not headed[n]:
                spread[n] = spread[n - 1]
        return spread


def _spans(row: Sequence[Cell]) -> list[list[int]]:
    return [list(places) for _, places in groupby(range(len(row)), key=lambda n: id(row[n]))]


def _repeats(words: Sequence[str], headed: Sequence[bool]) -> list[range]:
    """Runs of columns that have the same names, where each run has one heading somewhere over it."""
    first = next((n for n, word in enumerate(words) if word and word in words[n + 1 :]), None)
    if first is None:
        return []
    step = words.index(words[first], first + 1) - first
    runs = [range(n, n + step) for n in range(first, len(words), step)]
    alike = [run for run in runs if words[run.start : run.stop] == words[first : first + step]]
    return alike if len(alike) > 1 and all(sum(headed[n] for n in run) == 1 for run in alike) else []


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def _is_name(text: str) -> bool:
    return bool(_YEAR.fullmatch(text) or (_WORD.search(text) and not _FIGURE.fullmatch(text)))
