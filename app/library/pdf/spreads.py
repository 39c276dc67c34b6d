"""Read a sheet that holds two facing pages as those two pages, in turn."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from app.library.pdf.lines import Line, Sheet, run_right_to_left
from app.library.pdf.margins import strip_margins

_WIDER = 1.15
_FEWEST_SPREADS = 0.5


def leaves_of(sheets: Sequence[Sheet], body_size: float) -> list[list[Sheet]]:
    """For each sheet, itself or its halves. Slides have two columns too, but do not number them as pages."""
    leaves = [_halves(sheet) or [sheet] for sheet in sheets]
    if sum(len(each) == 2 for each in leaves) >= _FEWEST_SPREADS * len(sheets):
        trial = deepcopy([leaf for each in leaves for leaf in each])
        before = [len(leaf.lines) for leaf in trial]
        labels = strip_margins(trial, body_size)
        originals = [leaf for each in leaves for leaf in each]
        numbered = sum(
            len(stripped.lines) < count and any(label in line.text.split() for line in leaf.lines)
            for leaf, stripped, count, label in zip(originals, trial, before, labels, strict=True)
        )
        if numbered > 0.6 * len(trial):
            return leaves
    return [[sheet] for sheet in sheets]


def _halves(sheet: Sheet) -> list[Sheet] | None:
    if sheet.width < _WIDER * sheet.height:
        return None
    fold, lines = sheet.width / 2, list[Line]()
    for line in sheet.lines:
        if (parts := line.cut_at(fold)) is None:
            return None
        lines += parts
    halves = [
        replace(
            sheet,
            lines=[line for line in lines if (line.left < fold) == on_left],
            sideways=[line for line in sheet.sideways if (line.left < fold) == on_left],
        )
        for on_left in (True, False)
    ]
    return halves[::-1] if run_right_to_left(lines) else halves
