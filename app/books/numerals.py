"""Numbers as books and learners write them: 14, XIV, fourteen, fourteenth."""

import re

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
WORDS = {word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), start=1)}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

# Patterns, to be compiled without regard to case.
ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])"
CARDINAL = rf"(?:\d{{1,6}}|{_CARDINALS.replace(' ', '|')}|{ROMAN})\b"
ORDINAL = rf"(?:\d{{1,6}}(?:st|nd|rd|th)|{_ORDINALS.replace(' ', '|')})\b"


def value(written: str) -> int | None:
    written = written.casefold()
    if digits := re.fullmatch(r"(\d{1,6})(?:st|nd|rd|th)?", written):
        return int(digits[1])
    if not re.fullmatch(ROMAN, written):
        return WORDS.get(written)
    amounts = [_ROMAN_DIGITS[letter] for letter in written]
    return sum(-n if n < following else n for n, following in zip(amounts, [*amounts[1:], 0], strict=True))
