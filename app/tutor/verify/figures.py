"""The figures that some words give, in a form that can be compared."""

import re

from app.books import numerals
from app.index.words import in_one_notation
from app.library.notation import SUBSCRIPTS, SUPERSCRIPTS
from app.marking.equations import equations_in

_FIGURE = re.compile(rf"\d+(?:[.,]\d+)*[{SUPERSCRIPTS}]*")
_ON_THE_LINE = str.maketrans(SUBSCRIPTS[:10], "0123456789")


def figures(words: str) -> set[str]:
    """Those in digits."""
    return {
        figure.replace(",", "") for figure in _FIGURE.findall(in_one_notation(words).translate(_ON_THE_LINE))
    }


def figures_stated(words: str) -> set[str]:
    """Those in words too: "fifteen" gives 15."""
    spelt = (numerals.WORDS.get(word) for word in re.findall(r"[a-z-]+", words.lower()))
    return figures(words) | {str(number) for number in spelt if number}


def may_be_worked_out(words: str, premise: str) -> bool:
    """Whether they have an equation, or figures enough for a sum in words and some that the premise lacks."""
    given, in_digits = figures_stated(words), figures(words)
    are_enough = len(in_digits) > 1 or len(given - in_digits) > 1
    return bool(equations_in(words)) or (are_enough and not given <= figures_stated(premise))
