"""Find what is set above or below the line in smaller type: exponents, subscripts, limits and note marks."""

from collections.abc import Sequence
from itertools import takewhile

from app.library import notation
from app.library.pdf.atoms import SAME_BASELINE, Atom, text_of

# Sizes, as shares of the base's. Beside a drop cap, text is smaller still.
_LARGEST, _SMALLEST = 0.93, 0.5
_LEAST_RISE, _MOST_RISE, _MOST_FALL = 0.1, 0.8, 0.55
_PLAIN_RISE = 0.28
_CLEAR_OF_SIGN = 0.45
_OVERLAP, _OVERLAP_OF_SIGN = 0.25, 0.8
_REACH, _REACH_WITHIN = 0.25, 0.5
_LONGEST_SCRIPT = 40
_TAKES_LIMITS = {*notation.LARGE_OPERATORS, "lim", "max", "min", "sup", "inf", "argmax", "argmin"}


def written(atoms: Sequence[Atom]) -> str:
    return text_of(with_scripts(atoms))


def with_scripts(atoms: Sequence[Atom]) -> list[Atom]:
    atoms = _with_limits(atoms)
    result: list[Atom] = []
    n = 0
    while n < len(atoms):
        base = result[-1] if result else None
        if base and (scripts := _scripts_of(base, atoms, n)):
            result.append(Atom.covering(scripts, _notation(base, scripts), base))
        elif scripts := _leading_scripts(atoms, n):
            base = atoms[n + len(scripts)]
            result.append(Atom.covering(scripts, _notation(base, scripts), base))
        else:
            result.append(atoms[n])
        n += len(scripts) if scripts else 1
    return result


def _scripts_of(base: Atom, atoms: Sequence[Atom], n: int) -> Sequence[Atom]:
    first = atoms[n]
    if abs(first.baseline - base.baseline) <= SAME_BASELINE * base.size:
        return []
    overlap = _OVERLAP_OF_SIGN if base.tall else _OVERLAP
    if not -overlap < base.gap(first) < _REACH:
        return []
    if not _is_script(base, first):
        raised_figure = first.text.isdecimal() and _PLAIN_RISE < base.rise(first) < _MOST_RISE - _PLAIN_RISE
        return [first] if raised_figure and first.size <= base.size and base.text[-1].isalnum() else []
    scripts, edge = [first], first.right
    for atom in atoms[n + 1 : n + _LONGEST_SCRIPT]:
        beside = base.gap(atom) > -overlap and atom.left - edge < _REACH_WITHIN * base.size
        off_the_line = abs(base.rise(atom)) > SAME_BASELINE or atom.size < _LARGEST * first.size
        if not (beside and off_the_line and atom.size < _LARGEST * base.size and _in_reach(base, atom, 1.5)):
            break
        scripts.append(atom)
        edge = max(edge, atom.right)
    return scripts if sum(len(atom.text) for atom in scripts) <= _LONGEST_SCRIPT else []


def _leading_scripts(atoms: Sequence[Atom], n: int) -> Sequence[Atom]:
    """Those of an isotope, or the mark that a footnote starts with."""
    for count in (1, 2):
        if n + count < len(atoms) and atoms[n].size < _LARGEST * (base := atoms[n + count]).size:
            scripts = atoms[n : n + count]
            if (
                all(
                    atom.text.isdecimal() and _is_script(base, atom) and -_OVERLAP < atom.gap(base) < 1
                    for atom in scripts
                )
                and base.rise(scripts[0]) * base.rise(scripts[-1]) * (-1) ** (count + 1) > 0
            ):
                return scripts if max(map(base.rise, scripts)) > 0 else []
    return []


def _is_script(base: Atom, atom: Atom) -> bool:
    smaller = _SMALLEST * base.size <= atom.size < _LARGEST * base.size
    return smaller and not -SAME_BASELINE <= base.rise(atom) <= _LEAST_RISE and _in_reach(base, atom, 1)


def _in_reach(base: Atom, atom: Atom, slack: float) -> bool:
    extra = (base.bottom - base.top) / base.size / 2 if base.tall else 0
    return -slack * _MOST_FALL - extra < base.rise(atom) < slack * _MOST_RISE + extra


def _notation(base: Atom, scripts: Sequence[Atom]) -> str:
    """A script of a script goes with the one before it, wherever it lies."""
    above: list[Atom] = []
    below: list[Atom] = []
    side = above
    for atom in scripts:
        if atom.size >= _LARGEST * scripts[0].size:
            side = above if base.rise(atom) > 0 else below
        side.append(atom)
    return notation.lowered(_one_line(below)) + notation.raised(_one_line(above))


def _with_limits(atoms: Sequence[Atom]) -> Sequence[Atom]:
    """Limits that are centred over and under a sign. The upper may be drawn before it or after."""
    result = list(atoms)
    for n in reversed([n for n, atom in enumerate(atoms) if atom.text in _TAKES_LIMITS]):
        if n >= len(result) or (sign := result[n]) is not atoms[n]:
            continue
        before = _limit(sign, result[max(0, n - _LONGEST_SCRIPT) : n][::-1])[::-1]
        after = _limit(sign, result[n + 1 : n + _LONGEST_SCRIPT])
        after += _limit(sign, result[n + 1 + len(after) : n + _LONGEST_SCRIPT])
        if limits := before + after:
            below = _one_line([atom for atom in limits if sign.rise(atom) < 0])
            above = _one_line([atom for atom in limits if sign.rise(atom) > 0])
            text = sign.text + notation.lowered(below) + notation.raised(above)
            result[n - len(before) : n + 1 + len(after)] = [Atom.covering([sign, *limits], text, sign)]
    return result


def _limit(sign: Atom, atoms: Sequence[Atom]) -> list[Atom]:
    """The first few of the atoms, if they are small and together centred on one side of the sign."""

    def is_on_that_side(atom: Atom) -> bool:
        clear = abs(sign.rise(atom)) > _CLEAR_OF_SIGN and sign.rise(atom) * sign.rise(atoms[0]) > 0
        return clear and atom.size < _LARGEST * sign.size and _in_reach(sign, atom, 2)

    found = list(takewhile(is_on_that_side, atoms))
    for count in range(len(found), 0, -1):
        if abs(Atom.covering(found[:count], "", sign).middle - sign.middle) < _REACH * sign.size:
            return found[:count]
    return []


def _one_line(atoms: Sequence[Atom]) -> str:
    return written(atoms).replace("\n", ", ")
