"""Tie a sentence to the quotes that bear it out by comparing words, where no entailment model can.

This costs no model any time. It catches an invented name, figure or topic, and an added
"not". It cannot catch the book's own words put in a false order, and it marks a free paraphrase too.
"""

import re
from collections.abc import Sequence

from app.index.words import in_one_notation, terms
from app.library.notation import SUBSCRIPTS, SUPERSCRIPTS

_LEAST_SHARE = 0.6
_GLUE = frozenset(
    terms(
        "he she him her his hers them its we us our you your i me my has have had been being am can could "
        "would should may might must also because so from about than those which while both each any some "
        "very just like called means book text says said excerpts according answer"
    )
)
_DENIAL = re.compile(r"\b(not|no|never|none|nothing|neither|nor|cannot|without)\b|n[’']t\b", re.IGNORECASE)
_FIGURE = re.compile(rf"\d+(?:[.,]\d+)*[{SUPERSCRIPTS}]*")
_ON_THE_LINE = str.maketrans(SUBSCRIPTS[:10], "0123456789")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]\w+")


def supporters(sentence: str, quotes: Sequence[str], question: str) -> list[int]:
    """The fewest quotes that hold what the sentence adds to the question. Empty if too little is held."""
    own, asked = set(terms(sentence)), set(terms(question))
    claim = own - _GLUE - asked or own - _GLUE or own
    held = [own.intersection(terms(quote)) for quote in quotes]
    cited: list[int] = []
    open_terms = set(claim)
    while any(open_terms & found for found in held):
        cited.append(max(range(len(held)), key=lambda n: (len(open_terms & held[n]), len(held[n]))))
        open_terms -= held[cited[-1]]

    source = " ".join([question, *(quotes[n] for n in cited)])
    invents = figures(sentence) - figures(source) or open_terms & set(
        terms(" ".join(_NAME.findall(sentence)))
    )
    denies = _DENIAL.search(sentence) and not _DENIAL.search(source)
    enough = len(claim) - len(open_terms) >= _LEAST_SHARE * len(claim)
    return sorted(cited) if enough and not invents and not denies else []


def figures(words: str) -> set[str]:
    return {
        figure.replace(",", "") for figure in _FIGURE.findall(in_one_notation(words).translate(_ON_THE_LINE))
    }
