"""Recognise a refusal in a decoder's own words."""

import re
from collections.abc import Sequence

from app.tutor.verify.findings import Finding

_SOURCE = r"\b(?:book|text|excerpts?|passages?|context)\b"
_SILENT = r"(?:say|mention|cover|contain|provide|discuss|address|include|specify|give|state|deal|answer)"
_DISCLAIMER = re.compile(
    rf"{_SOURCE}[^.]{{0,40}}(?:\bnot|n[’']t) (?:\w+ )?{_SILENT}"
    rf"|(?:\bnot|n[’']t) (?:\w+ )?(?:{_SILENT}e?[dn]?|found|stated|specified) (?:in|by) [^.]{{0,20}}{_SOURCE}"
    rf"|\bno (?:\w+ )?(?:information|mention)\b[^.]*{_SOURCE}"
    rf"|{_SOURCE}[^.]*\bno (?:\w+ )?(?:information|mention)\b"
    r"|\bI (?:cannot|can[’']t|could not|am unable to) (?:answer|find)\b",
    re.IGNORECASE,
)


def disclaims(words: str) -> bool:
    return bool(_DISCLAIMER.search(words))


def refuses(findings: Sequence[Finding]) -> bool:
    """Whether an answer opens by saying that the book is silent, and takes nothing from it after that.

    The correction of a false premise opens in the same way, and goes on to what the book does say.
    """
    if not findings or not disclaims(findings[0].claim.words):
        return False
    return not any(found.draws_on_book for found in findings[1:])
