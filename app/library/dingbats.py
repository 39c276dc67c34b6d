"""Office names a sign of Symbol or Wingdings by its place in that font, so that a tick is "ü" or U+F0FC."""

import sys
from functools import lru_cache

from app.library import notation

TICK_BOXES = frozenset("☐☑☒")

_PRIVATE_PAGE = 0xF000


def _at(place: int, signs: str) -> dict[int, str]:
    return dict(enumerate(signs, start=place))


# Only the signs that say something. The rest are ornaments.
_SIGNS = {
    "wingdings": _at(0x20, " ✏✂")
    | _at(0x26, "📖🕯☎✆✉")
    | _at(0x3F, "✍")
    | _at(0x43, "👍👎☜☞☝☟✋☺😐☹")
    | _at(0x6C, "●○■☐☐☐☐◆◆◆❖◆☒")
    | _at(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _at(0x9E, "·•▪○○○◉◎○▪☐")
    | _at(0xAB, "★")
    | _at(0xD7, "←➢↑↓")
    | _at(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕")
    | _at(0xFB, "✗✓☒☑"),
    "wingdings 2": _at(0x20, " ")
    | _at(0x2A, "☐")
    | _at(0x4F, "✗✓☒☑☒☒")
    | _at(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _at(0x95, "••●●○○○○◉")
    | _at(0xA2, "■☐☐"),
    "wingdings 3": _at(0x20, " ←→↑↓↖↗↙↘") | _at(0x70, "▲▼△▽◀▶◁▷"),
    "webdings": _at(0x20, " ") | _at(0x61, "✓") | _at(0x63, "☐") | _at(0x72, "✗"),
}


def has_signs(font: str) -> bool:
    return bool(_signs(font))


def in_font(text: str, font: str) -> str:
    """The text as it is seen in that font."""
    return text.translate(signs) if (signs := _signs(font)) else text


def sign_of(code: int, font: str) -> str:
    """One that is named by its number alone."""
    if _signs(font) and code <= 0xFF:
        code += _PRIVATE_PAGE
    sign = in_font(chr(code), font) if 0 <= code <= sys.maxunicode else ""
    return sign if sign.isprintable() and sign else " " if sign.isspace() else notation.UNKNOWN


@lru_cache(maxsize=256)
def _signs(font: str) -> dict[int, str]:
    codes = [page + place for page in (0, _PRIVATE_PAGE) for place in range(0x20, 0x100)]
    if notation.is_symbol_font(font):
        return {code: notation.from_symbol_font(chr(code)) for code in codes}
    known = _SIGNS.get(font.casefold())
    return {code: known.get(code & 0xFF, "•") for code in codes} if known else {}
