"""Read a sentence that has a blank to fill."""

import re

# Not in a name in code, nor after a whole question, where a worksheet leaves room for the answer.
_BLANK = r"(?<!\w)_{3,}(?!\w)"
_GAP = re.compile(rf"[^\s.?:_][ \t]*{_BLANK}|{_BLANK}[^\w\n]*[^\W_]")
_INSTRUCTION = re.compile(
    r"[^_.?:\n]*\b(?:fill in|the (?:blank|gap)s?(?=[.?:\n])|missing (?:word|term)"
    r"|complete th\w+ (?:sentence|statement|following))[^_.?:\n]*[.?:\n]",
    re.IGNORECASE,
)
_QUOTES = '"“” \t\r\n'


def gapped_in(question: str) -> str:
    """The words around the blank, or nothing if there is none.

    An instruction to fill it is left out. Searched for, it would find whatever the book says of blanks.
    """
    if not _GAP.search(question):
        return ""
    instruction = _INSTRUCTION.match(question)
    return question[instruction.end() if instruction else 0 :].strip(_QUOTES)
