"""The figures that some words give, in a form that can be compared."""

import re

from app.books import numerals
from app.index.words import in_one_notation
from app.library.notation import SUBSCRIPTS, SUPERSCRIPTS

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
