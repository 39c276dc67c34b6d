"""A chart's numbers, written as their format codes say."""

import math
import re

from xlfmt import format_value

_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]|AM/PM|A/P|@', re.IGNORECASE)
_DATE = re.compile(r"[\W\d]*(?:[ymdhs][\W\d]*)+", re.IGNORECASE)
_DOT_IN_A_DATE = re.compile(r"(?<=[ymdh])\.", re.IGNORECASE)
_DIGIT = re.compile("[0#?]|General.|.General")


def is_date(code: str) -> bool:
    return _DATE.fullmatch(_LITERAL.sub("", code).replace("T", "")) is not None


def is_percentage(code: str) -> bool:
    return "%" in _LITERAL.sub("", code)


def is_general(code: str) -> bool:
    """Office writes that word in its user's language, so a code is known by what it lacks."""
    return not (is_date(code) or _DIGIT.search(code))


def shown(value: str, code: str, *, date1904: bool = False) -> str:
    """What is not a number stays as it is."""
    try:
        number = float(value)
    except ValueError:
        return value
    if not math.isfinite(number):
        return ""
    if not is_general(code):
        if is_date(code):
            code = _DOT_IN_A_DATE.sub(r"\\.", code)  # xlfmt would take it for a decimal point.
        try:
            if text := format_value(number, code, date1904=date1904).strip("# "):
                return str(text)
        except (ArithmeticError, ValueError):
            pass  # The format cannot hold the number.
    return f"{number:.12g}"
