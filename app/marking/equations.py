"""Checks the equations in a reply, or in a learner's message, that are made of figures alone.

Calling a true thing false does more harm than passing over a false one. So an equation that fails is left
out if the words around it, its units or its notation leave room for another meaning.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from app.marking.calculator import CalculationError, Value, evaluate, parse, shown, value_of
from app.marking.notation import Side, chains_in, undressed

_CONTEXT_CHARS = 120
_LOOSEST_WHOLE_ROUNDING = 0.05
"""1000 / 3 = 333 holds. 3 / 5 = 1 is as well rounded, but is not to be shown as checked."""
_UNIT_FACTORS = (24, 60, 100, 360, 3600, 180 / math.pi, 2**10, 2**20, 10**3, 10**6, 10**9)

_AND = r"(?!(?:and|so|then|or|but)\b)"
_BEGINS_EARLIER = re.compile(
    rf"(?:[\d)\]}}] *|\d,|\d +{_AND}\w+ +|(?<!sum )(?<!total )\bof +"
    r"|\b(?:twice|half|double|root|negative|over|by|the|log|ln|sin|cos|tan) +)\Z",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    rf"[\w(!]|,\d| *\([^A-Za-z()]*\)| +(?:out )?{_AND}\w+ +\d| *(?:\.\.\.|…) *[-+]"
    r"| +(?:hundred|thousand|[a-z]+illion|dozen|squared|cubed|factorial|and an?|halves|thirds?|\w+ths?)\b",
    re.IGNORECASE,
)
_OTHER_ARITHMETIC = re.compile(
    r"\b(?:binary|base[ -]\d+|hex\w*|octal|modulo|modular|xor|bitwise|boolean|clock|remainder|left over"
    r"|(?:floor|integer) division|round\w* (?:up|down)|nearest|significant|concatenat\w+)\b|\(mod |\\pmod",
    re.IGNORECASE,
)
# A span such as 10-12, and a divisor or a root whose end is unclear, as in 1/2(3 + 4) or √32/8.
_AMBIGUOUS = re.compile(r"/ *[\d.]+ *[(√π]|√ *[\d.]+ */")
_RANGE = re.compile(r"(\d+)[-–](\d+)")
_DECIMAL_MARK = re.compile(r"(?<=\d)[.,](?=\d)")
# Each rewrites a side: as it stands, with another base of logarithms, or with angles in degrees.
_MEANINGS = (("", ""), (r"\blog\(", "log10("), (r"\blog\(", "log2("), (r"\b(sin|cos|tan)\(", r"\1d("))


@dataclass(frozen=True)
class Checked:
    start: int
    end: int
    holds: bool
    value: str
    """What its first calculation comes to."""


@dataclass(frozen=True)
class _Link:
    left: Side
    right: Side
    holds: bool
    value: Value


class _Estimate(NamedTuple):
    value: float
    slack: float
    """How far it may be off because of rounding."""


def equations_in(text: str) -> list[Checked]:
    """In order. A chain such as `6 / 8 = 3 / 4 = 75%` is one equation, which holds if each link does."""
    text = undressed(text)
    found = list(_checked(text))
    with_decimal_commas = _DECIMAL_MARK.sub(lambda mark: "." if mark[0] == "," else ",", text)
    for other in _checked(with_decimal_commas) if with_decimal_commas != text else ():
        rivals = [each for each in found if each.start < other.end and other.start < each.end]
        is_whole = all(other.start <= each.start and each.end <= other.end for each in rivals)
        if other.holds and is_whole and not any(each.holds for each in rivals):
            found = [*(each for each in found if each not in rivals), other]
    return sorted(found, key=lambda each: each.start)


def _checked(text: str) -> Iterator[Checked]:
    for chain in chains_in(text):
        for is_judged, group in groupby((_link(*pair, text) for pair in pairwise(chain)), key=bool):
            links = list(filter(None, group))
            if is_judged and not all(_is_figure(each.left) and _is_figure(each.right) for each in links):
                holds = all(each.holds for each in links)
                yield Checked(links[0].left.start, links[-1].right.end, holds, shown(links[0].value))


def _link(left: Side, right: Side, text: str) -> _Link | None:
    """None if it cannot be told whether the two sides are equal."""
    try:
        comparison = _Comparison(left, right)
        holds = comparison.holds()
        if holds and _converts_units(left, right, text):
            return None
        if not holds and (_is_excused(left, right, text) or comparison.nearly_holds()):
            return None
    except (CalculationError, OverflowError):
        return None
    return _Link(left, right, holds, comparison.value)


class _Comparison:
    """A calculation and its result, under each meaning that their notation may have."""

    def __init__(self, left: Side, right: Side) -> None:
        is_backwards = _is_figure(left) and not _is_figure(right)
        self._work, self._result = (right, left) if is_backwards else (left, right)
        self._is_approximate = right.is_approximate
        self.value = _value(self._work)

    def holds(self) -> bool:
        # "3 / 5 * 100 = 60%" uses the sign as a unit.
        percents = (0.01, 1) if 100 in self._work.figures else (0.01,)
        return any(self._agree(percent, is_lenient=False) for percent in percents)

    def nearly_holds(self) -> bool:
        """Whether cutting digits off, coarse operands or a loose percent sign would account for it."""
        percents = (0.01, 1) if "percent" in self._work.code else (0.01,)
        return any(self._agree(percent, is_lenient=True) for percent in percents)

    def _agree(self, percent: float, is_lenient: bool) -> bool:
        least_digits = 2 if is_lenient or self._is_approximate else 3
        sides = (self._work, self._result)
        for work, result in {tuple(re.sub(*change, side.code) for side in sides) for change in _MEANINGS}:
            ours = _estimates(self._work, work, percent, _rounded(self._work, least_digits))
            if _is_figure(self._result):
                last = 1 if "**" in result else len(self._result.figures)
                theirs = _estimates(self._result, result, percent, range(last))
            else:
                theirs = _estimates(self._result, result, percent, _rounded(self._result, least_digits))
            if len(ours) != len(theirs):
                raise CalculationError("Its sides differ in length.")
            if all(
                self._is_near(n, *pair, is_lenient) for n, pair in enumerate(zip(ours, theirs, strict=True))
            ):
                return True
        return False

    def _is_near(self, n: int, ours: _Estimate, theirs: _Estimate, is_lenient: bool) -> bool:
        slack = theirs.slack
        if _is_figure(self._result):
            if _is_whole(figure := self._result.figures[n]):
                slack = self._slack_of_whole(figure, ours, theirs, is_lenient)
            elif is_lenient and (self._is_approximate or abs(theirs.value) < abs(ours.value)):
                slack *= 2
        gap = abs(ours.value - theirs.value)
        is_exact = isinstance(gap, int)
        noise = 0 if is_exact else abs(theirs.value) * 1e-11 or 1e-12
        return gap <= (ours.slack + slack) * 1.001 + noise

    def _slack_of_whole(self, figure: Decimal, ours: _Estimate, theirs: _Estimate, is_lenient: bool) -> float:
        if isinstance(ours.value, int) and not self._is_approximate:
            return 0
        slack, size = theirs.slack, abs(theirs.value)
        if self._is_approximate or (is_lenient and not all(map(_is_whole, self._work.figures))):
            placeholders = len(str(figure)) - len(str(figure).rstrip("0"))
            slack = max(slack, min(slack * 10**placeholders, size / 10))
        if self._is_approximate:
            return slack * (2 if is_lenient else 1)
        return slack if is_lenient else min(slack, size * _LOOSEST_WHOLE_ROUNDING)


def _is_whole(figure: Decimal) -> bool:
    return figure.as_tuple().exponent == 0


def _is_figure(side: Side) -> bool:
    """Whether it states a result: a figure, a percentage, one times a power of ten, or a list of them."""
    if re.fullmatch(r"-?n0\*n1\*\*\(?-?n?\d+\)?", side.code):
        return side.figures[1] == 10
    return bool(re.fullmatch(r"-?n0(?:,-?n\d+)*", re.sub(r"[()\[\]]|\*percent", "", side.code)))


def _names(side: Side, percent: float) -> dict[str, float]:
    figures = {f"n{n}": int(each) if _is_whole(each) else float(each) for n, each in enumerate(side.figures)}
    return {"percent": percent, **figures}


def _value(side: Side) -> Value:
    return evaluate(side.code, _names(side, 0.01))


def _rounded(side: Side, least_digits: int) -> list[int]:
    """Which of its figures may be rounded. Short ones that end in 5, such as 0.25, are taken as exact."""
    digits = {n: each.as_tuple().digits for n, each in enumerate(side.figures) if not _is_whole(each)}
    return [n for n, own in digits.items() if len(own) >= (3 if own[-1] == 5 else least_digits)]


def _estimates(side: Side, code: str, percent: float, rounded: Iterable[int]) -> list[_Estimate]:
    """One for each item of the side's value. `rounded` says which of its figures may be half a place off."""
    tree, names = parse(code), _names(side, percent)

    def values(changed: Mapping[str, float]) -> list[float]:
        value = value_of(tree, {**names, **changed})
        items = value if isinstance(value, list) else [value]
        if len(numbers := [each for each in items if isinstance(each, int | float)]) < len(items):
            raise CalculationError("It is not made of numbers.")
        return numbers

    exact = values({})
    slack = [0.0] * len(exact)
    for n in rounded:
        half = float(Decimal(5).scaleb(int(side.figures[n].as_tuple().exponent) - 1))
        low, high = (values({f"n{n}": names[f"n{n}"] + change}) for change in (-half, half))
        slack = [s + max(abs(a - x), abs(b - x)) for s, a, b, x in zip(slack, low, high, exact, strict=True)]
    return list(map(_Estimate, exact, slack))


def _unit_after(side: Side, text: str) -> set[str]:
    word = re.compile(rf" *{_AND}([^\W\d][\w/]*)").match(text, side.end)
    return side.units or (set(word[1].split("/")) if word else set())


def _converts_units(left: Side, right: Side, text: str) -> bool:
    """The figures of 1 km + 500 m = 501 m agree, and it is false."""
    adds = bool(re.search(r"[\w)][-+]", left.code))
    return adds and len(left.units) > 1 and left.units > _unit_after(right, text) > set()


def _is_excused(left: Side, right: Side, text: str) -> bool:
    before = text[max(0, left.start - _CONTEXT_CHARS) : left.start]
    written, after = text[left.start : right.end], text[right.end : right.end + _CONTEXT_CHARS]
    span, units = _RANGE.fullmatch(text, left.start, left.end), _unit_after(right, text)
    return bool(
        (_is_figure(left) and _is_figure(right))
        or _BEGINS_EARLIER.search(before)
        or (left.code.startswith("-") and re.search(r"\w *\Z", before))
        or _GOES_ON.match(after)
        or _OTHER_ARITHMETIC.search(before + written + after)
        or ("^" in written and "python" in (before + after).lower())
        or _AMBIGUOUS.search(written)
        or (span and left.figures[0] < left.figures[1] and not right.code.startswith("-"))
        or ((left.units or (right.units and not _is_figure(right))) and left.units != units)
        or re.search(r"n\d+[-+]\(n\d+\*percent", left.code)
        or _is_rescaled_or_carried_on(left, right, bool(units))
    )


def _is_rescaled_or_carried_on(left: Side, right: Side, has_unit: bool) -> bool:
    """As in "1 / 2 = 30 minutes", and in "3 + 4 = 7 * 2 = 14", where the sign means "which gives"."""
    ours, theirs = _value(left), _value(right)
    if not (isinstance(ours, int | float) and isinstance(theirs, int | float)):
        return False
    if not _is_figure(right):
        return right.code.startswith("n0") and math.isclose(ours, right.figures[0], rel_tol=0.005)
    if has_unit and isinstance(theirs, int) and 0 < abs(ours - theirs) < 1:
        return True  # Whole hours, or whole buses.
    small, large = sorted([abs(ours), abs(theirs)])
    return has_unit and any(math.isclose(small * factor, large, rel_tol=0.005) for factor in _UNIT_FACTORS)
