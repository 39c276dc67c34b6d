"""Read the short rules in a page's text: a fraction's, a root's, an overline, a strike and an underscore."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from app.library import notation
from app.library.boxes import Boxes
from app.library.pdf.atoms import AXIS, Atom, joint
from app.library.pdf.drawing import Drawing
from app.library.pdf.scripts import written

_TOUCH_POINTS = 1.5
# In sizes of the font. Heights are of the bar over the text's baseline.
_SLACK = 0.35
_FURTHEST = 3.2
_UNDERLINE = 0.17
_STRIKE = (0.15, 0.48)
_OVERLINE = (0.48, 1.0)
_UNDERSCORE_WIDTH = (0.2, 0.7)
_CELL_GAP = 1.0
_LONGEST_LIMIT = 5  # atoms
_WORD = re.compile(r"[^\W\d_]{4}")
_COMBINING_OVERLINE = "\u0305"


class _Bar(NamedTuple):
    left: float
    y: float
    right: float

    def spans(self, atom: Atom) -> bool:
        slack = _SLACK * atom.size
        return (
            self.left - slack < atom.left
            and atom.right < self.right + slack
            and self.left < atom.middle < self.right
        )

    def height(self, atom: Atom) -> float:
        return (atom.baseline - self.y) / atom.size

    def is_axis_of(self, atom: Atom) -> bool:
        return abs(self.height(atom) - AXIS) < AXIS / 2

    def overhang(self, atoms: Sequence[Atom]) -> float:
        """How much wider it is than they are."""
        extent = max(atom.right for atom in atoms) - min(atom.left for atom in atoms)
        return (self.right - self.left - extent) / max(atom.size for atom in atoms)


def free_bars(drawing: Drawing) -> Boxes:
    """The rules across the page that meet none down it, and so are no part of a table or a frame."""
    bars, posts = drawing.across, drawing.down
    left, y, right, _ = bars.T[:, :, None]
    x, top, _, bottom = posts.T
    meet = (left - _TOUCH_POINTS <= x) & (x <= right + _TOUCH_POINTS)
    meet &= (top - _TOUCH_POINTS <= y) & (y <= bottom + _TOUCH_POINTS)
    return np.unique(bars[~meet.any(axis=1)], axis=0)


def with_bars(atoms: Sequence[Atom], bars: Boxes) -> list[Atom]:
    """The shortest come first, since they may be within the others' formulas."""
    result, reach = list(atoms), _FURTHEST * median(atom.size for atom in atoms)
    for left, y, right, _ in sorted(bars.tolist(), key=lambda bar: bar[2] - bar[0]):
        bar = _Bar(left, y, right)
        near = [n for n, atom in enumerate(result) if abs(atom.baseline - y) < reach]
        spanned = [n for n in near if bar.spans(result[n])]
        for read in (_strike, _root, _fraction, _overline):
            if spanned and read(result, bar, spanned):
                break
        else:
            _underscore(result, bar, near)
    return result


def _strike(atoms: list[Atom], bar: _Bar, spanned: list[int]) -> bool:
    crossed = [n for n in spanned if _STRIKE[0] < bar.height(atoms[n]) < _STRIKE[1] and not atoms[n].tall]
    if not crossed or bar.overhang([atoms[n] for n in crossed]) > 3 * _SLACK:
        return False
    words = atoms[crossed[0] : crossed[-1] + 1]
    if "\n" in (text := written(words)) or text.startswith(notation.STRUCK_OUT):
        return False
    atoms[crossed[0] : crossed[-1] + 1] = [Atom.covering(words, notation.struck(text), words[0])]
    return True


def _root(atoms: list[Atom], bar: _Bar, spanned: list[int]) -> bool:
    for run in _runs([n for n in spanned if bar.height(atoms[n]) > 0]):
        sign = atoms[run.start - 1]
        if run.start and sign.text == "√" and abs(sign.right - bar.left) < _SLACK * sign.size:
            inside, first = atoms[run.start : run.stop], run.start - 1
            degree = atoms[first - 1]
            has_degree = (
                first > 0
                and degree.size < 0.8 * sign.size
                and sign.left - _SLACK * sign.size < degree.middle < sign.right
            )
            text = notation.root(_part(inside), degree.text if has_degree else "")
            like = max(inside, key=lambda atom: atom.size)
            atoms[first - has_degree : run.stop] = [Atom.covering([sign, *inside], text, like)]
            return True
    return False


def _fraction(atoms: list[Atom], bar: _Bar, spanned: list[int]) -> bool:
    """Its two parts are drawn one after the other, each centred on the bar, which is as wide as the wider."""
    uppers, lowers = (_runs([n for n in spanned if side * bar.height(atoms[n]) > 0]) for side in (-1, 1))
    for upper, lower in ((a, b) for a in uppers for b in lowers if a.stop == b.start or b.stop == a.start):
        above, below = (
            _last_line(atoms[upper.start : upper.stop]),
            _last_line(atoms[lower.start : lower.stop], -1),
        )
        start, stop = (
            (upper.stop - len(above), lower.start + len(below))
            if upper.start < lower.start
            else (lower.start, upper.stop)
        )
        size = max(atom.size for atom in (*above, *below))
        centred = all(
            abs(Atom.covering(part, "", part[0]).middle - (bar.left + bar.right) / 2) < _SLACK / 2 * size
            for part in (above, below)
        )
        is_underline = -bar.height(max(above, key=lambda atom: atom.size)) < _UNDERLINE
        has_cells = any(a.gap(b) > _CELL_GAP for part in (above, below) for a, b in pairwise(part))
        if not centred or has_cells or bar.overhang([*above, *below]) > 2 * _SLACK:
            continue
        before = [atom for atom in atoms[max(0, start - 1) : start] if bar.is_axis_of(atom)]
        # The upper limit of a sum is drawn before its sign.
        after = [atom for atom in atoms[stop : stop + _LONGEST_LIMIT] if bar.is_axis_of(atom)][:1]
        beside = before + after
        # With nothing beside it, it may be a rule under a title, or a sum in a column with its total.
        is_worded = any(_WORD.search(atom.text) for atom in (*above, *below))
        if not beside and (is_underline or is_worded or len(above) < len(upper)):
            continue
        like = beside[0] if beside else replace(above[0], baseline=bar.y + AXIS * size, size=size)
        whole = replace(Atom.covering([*above, *below], "", like), left=bar.left, right=bar.right)
        text = notation.fraction_between(
            "".join(atom.text[-1] for atom in before if atom.gap(whole) < _SLACK),
            notation.fraction(_part(above), _part(below)),
            "".join(atom.text[0] for atom in after if whole.gap(atom) < _SLACK + atom.tall),
        )
        atoms[start:stop] = [whole.rewritten(text)]
        return True
    return False


def _overline(atoms: list[Atom], bar: _Bar, spanned: list[int]) -> bool:
    under = [n for n in spanned if _OVERLINE[0] < bar.height(atoms[n]) < _OVERLINE[1]]
    if len(under) != 1 or len((atom := atoms[under[0]]).text) > 6 or bar.overhang([atom]) > _SLACK:
        return False
    atoms[under[0]] = atom.rewritten(notation.accented(atom.text, _COMBINING_OVERLINE))
    return True


def _underscore(atoms: list[Atom], bar: _Bar, near: list[int]) -> None:
    """TeX draws one as a rule."""
    for n in near:
        atom = atoms[n]
        fits = _UNDERSCORE_WIDTH[0] < (bar.right - bar.left) / atom.size < _UNDERSCORE_WIDTH[1]
        if fits and abs(bar.height(atom)) < 0.1 and -0.1 < (bar.left - atom.right) / atom.size < 0.15:
            sign = replace(atom.rewritten("_"), left=atom.right, right=bar.right + 0.05 * atom.size)
            if not any(bar.spans(other) and abs(atom.rise(other)) < AXIS for other in atoms[n + 1 : n + 2]):
                atoms.insert(n + 1, sign)
            return


def _runs(places: Sequence[int]) -> list[range]:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(places), lambda each: each[1] - each[0]))
    return [range(run[0], run[-1] + 1) for run in runs]


def _last_line(atoms: Sequence[Atom], direction: int = 1) -> Sequence[Atom]:
    """Or the first, with a `direction` of -1. Scripts and limits count as on their line."""
    size = max(atom.size for atom in atoms)
    full = [n for n, atom in enumerate(atoms) if atom.size > 0.9 * size and not atom.tall]
    starts = [
        b for a, b in pairwise(full) if joint(atoms[a], atoms[b]) == "\n" and atoms[b].left < atoms[a].middle
    ]
    if not starts:
        return atoms
    return atoms[starts[-1] :] if direction > 0 else atoms[: starts[0]]


def _part(atoms: Sequence[Atom]) -> str:
    text = written(atoms)
    return notation.UNREADABLE_FORMULA if "\n" in text else text
