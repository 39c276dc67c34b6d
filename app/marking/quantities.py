"""Figures as learners type them, and whether one is the key's. A decoder is a poor judge of rounding."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from text_to_num import alpha2digit

from app.library.notation import SUPERSCRIPTS

Closeness = Literal["same", "near", "other"]

_FIGURE = re.compile(
    r"(?<![\w.])(?P<minus>[-−–]|minus )?"
    r"(?:(?P<grouped>[1-9]\d{0,2}(?:[, ]\d{3}){1,6}(?!\d))|(?P<whole>\d{1,20})|(?=\.\d))"
    r"(?:[.,](?P<decimals>\d{1,20}))?"
    r"(?: ?/ ?(?P<below>[1-9]\d{0,19}))?"
    rf"(?![\d{SUPERSCRIPTS}]|\.\d)(?P<percent> ?(?:%|per ?cent\b))?",
    re.IGNORECASE,
)
_ROUNDED_WITHIN = Fraction(2, 100)
_NEAR_WITHIN = Fraction(5, 100)


@dataclass(frozen=True)
class Figure:
    value: Fraction
    last_place: Fraction
    """What its last digit is worth: 1/100 in 0.25. It is 0 for a fraction, which is exact."""
    is_percent: bool
    start: int
    end: int

    def against(self, key: "Figure") -> Closeness:
        """It is near if it is rounded too far, or cut short."""
        found = {self._scaled_against(key, scale) for scale in self._scales_to(key)}
        return "same" if "same" in found else "near" if "near" in found else "other"

    def _scales_to(self, key: "Figure") -> list[Fraction]:
        """The percent sign is often left to the question, but 0.25% is never 0.25."""
        if self.is_percent == key.is_percent:
            return [Fraction(1)]
        scale = Fraction(100) if key.is_percent else Fraction(1, 100)
        return [scale, Fraction(1)] if key.is_percent or abs(key.value) > 1 else [scale]

    def _scaled_against(self, key: "Figure", scale: Fraction) -> Closeness:
        gap, own_place, size = abs(self.value * scale - key.value), self.last_place * scale, abs(key.value)
        # A key that is a whole number is exact, and one halfway between two is neither of them.
        key_place = key.last_place if key.value.denominator > 1 else 0
        place = max(own_place, key_place)
        is_rounded = gap < place / 2 or (gap == place / 2 and place < 1)
        if not gap or (is_rounded and gap <= _ROUNDED_WITHIN * size):
            return "same"
        return "near" if gap < own_place and gap <= _NEAR_WITHIN * size else "other"


def in_digits(text: str) -> str:
    """With "ninety-one" as 91."""
    return str(alpha2digit(text, "en", threshold=0))


def figures_in(text: str) -> list[Figure]:
    """Those in digits."""
    return [_figure(found) for found in _FIGURE.finditer(text)]


def _figure(found: re.Match[str]) -> Figure:
    whole, decimals = re.sub(r"\D", "", found["grouped"] or found["whole"] or ""), found["decimals"] or ""
    last_place = Fraction(1, 10 ** len(decimals))
    value = int(whole + decimals) * last_place / int(found["below"] or 1)
    return Figure(
        -value if found["minus"] else value,
        Fraction(0) if found["below"] else last_place,
        bool(found["percent"]),
        *found.span(),
    )
