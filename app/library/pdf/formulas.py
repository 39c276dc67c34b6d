"""Write on one line what a page sets in two dimensions, or say that it cannot be."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from app.library import notation
from app.library.boxes import Boxes
from app.library.pdf.atoms import AXIS, SAME_BASELINE, Atom, atoms_of, joint, placed_of, text_of
from app.library.pdf.bars import with_bars
from app.library.pdf.glyphs import Glyphs
from app.library.pdf.mending import ACCENTS
from app.library.pdf.placed import Placed
from app.library.pdf.scripts import with_scripts

_PARTS = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "∫": "⌠⎮⌡", "": "⎪"}
_BRACKET_OF = {part: bracket for bracket, parts in _PARTS.items() for part in parts}
_OPENERS, _CLOSERS = "([{|‖", ")]}|‖"
_NEGATION = "\u0338"
_EQUATION_NUMBER = re.compile(r"\([\d.]+[a-z]?\)")
# In sizes of the font.
_NEXT_LINE = 0.95
_TWO_ROWS = 1.7
_COLUMN_GAP = 0.6
_STACKED = (0.3, 1.0)


def composed(glyphs: Glyphs, bars: Boxes) -> Placed:
    """The text is upright, and `bars` are the rules that may belong to it."""
    styles = glyphs.styles[glyphs.drawn]
    steps = abs(np.diff(styles["origin"][:, 1])) / np.maximum(styles["size"][1:], styles["size"][:-1]).clip(1)
    is_level = not (((steps > SAME_BASELINE) & (steps < _NEXT_LINE)).any() or styles["tall"].any())
    # Text that OCR laid over a scan wavers, and means nothing by it.
    if (
        not len(styles)
        or styles["unpainted"].any()
        or (is_level and not len(bars) and _NEGATION not in glyphs.text)
    ):
        return glyphs.placed()
    atoms = _with_accents(_with_whole_brackets(atoms_of(glyphs, bars)))
    atoms = _with_stacks_marked(_with_matrices(with_scripts(with_bars(atoms, bars))))
    return Placed.joined([placed_of(atoms), glyphs.placed()[len(glyphs.text.rstrip(" \r\n")) :]])


def _with_whole_brackets(atoms: Sequence[Atom]) -> list[Atom]:
    """A very tall bracket is drawn as a pile of parts."""
    result: list[Atom] = []
    for atom in atoms:
        if atom.text in _BRACKET_OF or (atom.tall and atom.text in "|‖"):
            pile, text = [atom], _BRACKET_OF.get(atom.text, atom.text)
            if result and (last := result[-1]).tall and abs(last.middle - atom.middle) < AXIS * atom.size:
                pile.append(result.pop())
                text = last.text
            whole = Atom.covering(pile, text or "|", atom)
            atom = replace(whole, tall=True, baseline=(whole.top + whole.bottom) / 2 + AXIS * atom.size)
        result.append(atom)
    return result


def _with_accents(atoms: Sequence[Atom]) -> list[Atom]:
    """An accent belongs to the letter under it. A stroke through a sign negates it."""
    result: list[Atom] = []
    for atom in atoms:
        last = result[-1] if result else None
        if last and last.text.endswith(_NEGATION) and abs(last.gap(atom)) < 1:
            negated = unicodedata.normalize("NFC", atom.text[0] + _NEGATION) + atom.text[1:]
            atom = Atom.covering([result.pop(), atom], last.text[:-1] + negated, atom)
        elif last and (atom.text in ACCENTS) != (last.text in ACCENTS):
            accent, base = (atom, last) if atom.text in ACCENTS else (last, atom)
            if base.left < accent.middle < base.right and abs(base.rise(accent)) < _STACKED[1] / 2:
                n = len(base.text) - 1 if base is last else 0
                letter = base.text[n].replace("ı", "i") + ACCENTS[accent.text]
                atom = base.rewritten(base.text[:n] + letter + base.text[n + 1 :])
                result.pop()
        result.append(atom)
    return result


def _with_matrices(atoms: Sequence[Atom]) -> list[Atom]:
    """Rows within tall brackets: a matrix, a vector, or cases, which have no closing bracket."""
    result = list(atoms)
    for n in reversed(range(len(result))):
        opener = result[n]
        if opener.tall and opener.text in _OPENERS and opener.bottom - opener.top > _TWO_ROWS * opener.size:
            inside = _enclosed(opener, result[n + 1 :])
            rows = _split(inside, [joint(a, b) == "\n" for a, b in pairwise(inside)])
            if len(rows) > 1:
                cells = [_split(row, [a.gap(b) > _COLUMN_GAP for a, b in pairwise(row)]) for row in rows]
                is_regular = len(set(map(len, cells))) == 1 and all(
                    upper[0].baseline < lower[0].baseline for upper, lower in pairwise(rows)
                )
                written = notation.matrix(
                    [[text_of(cell).rstrip(",;.") or "." for cell in row] for row in cells]
                )
                text = written if is_regular else notation.UNREADABLE_FORMULA
                result[n + 1 : n + 1 + len(inside)] = [Atom.covering(inside, text, opener)]
    return result


def _enclosed(opener: Atom, atoms: Sequence[Atom]) -> Sequence[Atom]:
    for n, atom in enumerate(atoms):
        closes = atom.tall and atom.text in _CLOSERS and abs(atom.top - opener.top) < AXIS * opener.size
        outside = (
            not opener.top < atom.baseline < opener.bottom + AXIS * opener.size or atom.left < opener.left
        )
        if closes or outside or (n and _EQUATION_NUMBER.fullmatch(atom.text) and atoms[n - 1].gap(atom) > 2):
            return atoms[:n]
    return atoms


def _with_stacks_marked(atoms: Sequence[Atom]) -> list[Atom]:
    """One thing over another in the middle of a line, with no bar or bracket to explain it."""
    lines = _split(atoms, [joint(a, b) == "\n" for a, b in pairwise(atoms)])
    result: list[Atom] = []
    n = 0
    while n < len(lines):
        if result and n + 1 < len(lines) and _is_stack(result[-1], lines[n], lines[n + 1]):
            result.append(Atom.covering([*lines[n], *lines[n + 1]], notation.UNREADABLE_FORMULA, result[-1]))
            n += 2
        else:
            result += lines[n]
            n += 1
    return result


def _is_stack(before: Atom, upper: Sequence[Atom], lower: Sequence[Atom]) -> bool:
    astride = all(
        _STACKED[0] < rise < _STACKED[1] for rise in (before.rise(upper[0]), -before.rise(lower[0]))
    )
    gaps = before.gap(upper[0]), before.gap(lower[0])
    is_sign = unicodedata.category(before.text[-1]) == "Sm" or before.text[-1] in "(["
    return astride and is_sign and -AXIS < min(gaps) < _COLUMN_GAP and lower[0].left < upper[-1].right


def _split(atoms: Sequence[Atom], cuts: Sequence[bool]) -> list[Sequence[Atom]]:
    """`cuts` says for each pair of neighbours whether they part."""
    starts = [0, *(n + 1 for n, cut in enumerate(cuts) if cut), len(atoms)]
    return [atoms[start:end] for start, end in pairwise(starts) if start < end]
