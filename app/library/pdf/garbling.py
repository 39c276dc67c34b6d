"""Tell a text layer that spells words from one that holds only glyph codes."""

import re

from app.library.pdf.ligatures import has_ligature

_NO_LETTER = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd"
_EUROPEAN, _EASTERN = "\u0180-\u02ff\u0370-\u058f", "\u0600-\u06ff\u0900-\u0eff"
_BROKEN = re.compile(f"[{_NO_LETTER}]|[{_EUROPEAN}][{_EASTERN}]|[{_EASTERN}][{_EUROPEAN}]")
_UNLIKELY = re.compile(
    r"""
    ^\W*[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{4,}\W*$    # no vowel
    | [À-ÿ]{4}                                        # another alphabet, read as Western
    | [!"\#$%&*+@^]\w?[!"\#$%&'()*+/;<>@^]\w?[!"\#$%&'()*+,\-/;<>@^]    # a font subset's first codes
    """,
    re.VERBOSE,
)
_PLAIN_WORD = re.compile(r"[^\W\d_]{4}")
_SAMPLED_WORDS = 150

# Shares of a page's characters. Formulas have unmapped glyphs too, but they stand alone or in pairs.
_MOST_BROKEN = 0.15
_MOST_UNLIKELY = 0.4
_HOPELESS = 0.7
_SHORTEST_JUDGED = 4
_FEWEST_FAULTY = 24
_SPOILT_BY_ONE = 8


def is_garbled(text: str) -> bool:
    broken, unlikely = _faulty_shares(text)
    return broken > _MOST_BROKEN or broken + unlikely > _MOST_UNLIKELY


def is_hopeless(text: str) -> bool:
    """Whether so little is sound that the page is better left out than searched and quoted."""
    return sum(_faulty_shares(text)) > _HOPELESS


def _faulty_shares(text: str) -> tuple[float, float]:
    words = text.replace("\n", " ").split(" ")
    words = words[:: len(words) // _SAMPLED_WORDS + 1]
    total = sum(map(len, words))
    judged = [word for word in words if len(word) >= _SHORTEST_JUDGED]
    broken = [word for word in judged if _BROKEN.search(word) and not has_ligature(word)]
    unlikely = [word for word in judged if word not in broken and _UNLIKELY.search(word)]
    # In Chinese a whole line is one "word", and a single odd glyph does not spoil it.
    spoilt = sum(min(len(word), _SPOILT_BY_ONE * len(_BROKEN.findall(word))) for word in broken)
    faulty = spoilt + sum(map(len, unlikely))
    if not faulty or (faulty < _FEWEST_FAULTY and _PLAIN_WORD.search(text)):
        return 0.0, 0.0
    return spoilt / total, sum(map(len, unlikely)) / total
