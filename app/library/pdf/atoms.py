"""A page's words and signs as units that can be regrouped into formulas, and then set as text again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from app.library.boxes import Boxes
from app.library.notation import LARGE_OPERATORS, run_together
from app.library.pdf.glyphs import Glyphs
from app.library.pdf.mending import ACCENTS
from app.library.pdf.placed import Placed

# In sizes of the font, as are all distances between atoms.
AXIS = 0.25
"""How far above the baseline a fraction's bar, and the middle of a tall sign, lie."""
SAME_BASELINE = 0.06
_SAME_LINE = 0.3
_SPACE = 0.15
_ASCENT, _DESCENT = 0.8, 0.25

_ALONE = [ord(sign) for sign in ("√", *LARGE_OPERATORS, *ACCENTS)]


@dataclass(frozen=True, slots=True)
class Atom:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    size: float
    tall: bool = False
    drawn: Placed | None = None
    """Its characters with the white space before them, unless it has been rewritten."""

    @classmethod
    def covering(cls, atoms: Sequence["Atom"], text: str, like: "Atom") -> "Atom":
        """One in place of several, on the line of `like`."""
        left, top = min(atom.left for atom in atoms), min(atom.top for atom in atoms)
        right, bottom = max(atom.right for atom in atoms), max(atom.bottom for atom in atoms)
        return cls(text, left, top, right, bottom, like.baseline, like.size)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    def rise(self, other: "Atom") -> float:
        """How far the other's baseline is above its own."""
        return (self.baseline - other.baseline) / self.size

    def gap(self, following: "Atom") -> float:
        return (following.left - self.right) / self.size

    def rewritten(self, text: str) -> "Atom":
        return replace(self, text=text, drawn=None)


def atoms_of(glyphs: Glyphs, bars: Boxes) -> list[Atom]:
    """The text is upright. A word is cut where one of the `bars` over or through it ends."""
    drawn = np.flatnonzero(glyphs.drawn)
    boxes, styles = glyphs.boxes[drawn], glyphs.styles[drawn]
    sizes, tall = styles["size"].clip(1), styles["tall"]
    sizes[tall] = sizes[tall].clip(max=np.median(sizes))  # A large sign may be a small one in a large font.
    baselines = np.where(tall, (boxes[:, 1] + boxes[:, 3]) / 2 + AXIS * sizes, styles["origin"][:, 1])
    alone = tall | np.isin(glyphs.codes[drawn], _ALONE)
    cut = (np.diff(drawn) > 1) | alone[1:] | alone[:-1] | (abs(np.diff(sizes)) > 0.1 * sizes[1:])
    cut |= (abs(np.diff(baselines)) > SAME_BASELINE * sizes[1:]) | (
        boxes[1:, 0] - boxes[:-1, 2] > _SPACE * sizes[1:]
    )
    middles = (boxes[:, 0] + boxes[:, 2]) / 2
    for left, y, right, _ in bars.tolist():
        cut |= np.diff((left < middles) & (middles < right) & (baselines > y) & (baselines - y < 1.1 * sizes))
    firsts = np.flatnonzero(np.append(True, cut))
    corners = np.hstack(
        [np.minimum.reduceat(boxes[:, :2], firsts), np.maximum.reduceat(boxes[:, 2:], firsts)]
    )
    measures = np.column_stack([corners, baselines[firsts], sizes[firsts]]).tolist()
    starts, ends = drawn[firsts].tolist(), (drawn[np.append(firsts[1:], 0) - 1] + 1).tolist()
    placed = glyphs.placed()
    return [
        Atom(glyphs.text[start:end], *measure, tall=is_tall, drawn=placed[before:end])  # type: ignore[misc]
        for before, start, end, measure, is_tall in zip(
            [0, *ends[:-1]], starts, ends, measures, tall[firsts].tolist(), strict=True
        )
    ]


def joint(atom: Atom, following: Atom) -> str:
    """The white space between them, by where they lie."""
    if abs(atom.rise(following)) > _SAME_LINE or following.right < atom.left:
        return "\n"
    if atom.gap(following) > _SPACE:
        return " "
    is_script = atom.drawn is None and run_together(atom.text, following.text) != atom.text + following.text
    return " " if is_script else ""


def text_of(atoms: Sequence[Atom]) -> str:
    return atoms[0].text + "".join(joint(a, b) + b.text for a, b in pairwise(atoms)) if atoms else ""


def placed_of(atoms: Sequence[Atom]) -> Placed:
    """Between atoms that are as they were drawn, PDFium's white space stands."""
    parts = []
    for last, atom in zip([None, *atoms], atoms, strict=False):
        if atom.drawn and (last is None or (last.drawn and not (last.tall or atom.tall))):
            parts.append(atom.drawn)
        else:
            own = atom.drawn[-len(atom.text) :] if atom.drawn and not atom.tall else _spread(atom)
            parts += [Placed.nowhere(joint(last, atom) if last else ""), own]
    return Placed.joined(parts)


def _spread(atom: Atom) -> Placed:
    """Evenly along its line, as text would be. One character has its full height, for a highlight."""
    top, bottom = atom.baseline - _ASCENT * atom.size, atom.baseline + _DESCENT * atom.size
    placed = Placed.evenly(atom.text, atom.left, top, atom.right, bottom)
    if inner := [
        n for n in range(1, len(atom.text) - 1) if atom.text[n] != " " and not atom.text[n].isupper()
    ]:
        placed.boxes[inner[0], 1::2] = min(top, atom.top), max(bottom, atom.bottom)
    return placed
