"""Undo what typesetting and PDFium did to characters: ligatures, loose accents, marks and fillers."""

import re
import unicodedata
from itertools import groupby

from app.clean_text import UNSTORABLE
from app.library.listings import LEADER
from app.library.notation import UNKNOWN
from app.library.pdf.placed import Placed

# PDFium joins a line that ends in a hyphen to the next, and leaves U+FFFE in the hyphen's place.
_LINE_END_HYPHEN = re.compile("\ufffe|\xad *\r?\n")
_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
# TeX's bitmap fonts name no glyphs, so these come out as their places in the font.
_TEX_SLOTS = {
    **dict(zip("\x0b\x0c\x0e\x0f", ("ff", "fi", "ffi", "ffl"), strict=True)),
    **dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
}
_TEX_LIGATURE = re.compile("[{}](?:(?=[a-z])|(?<=[a-z].))".format("".join(_TEX_SLOTS)))
# Latin ligatures, the shaped forms of Hebrew and Arabic, and radicals that stand in for ideographs.
_GLYPH_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")
ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˚˝¯˙¸",
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0304\u0307\u0327",
        strict=True,
    )
)
_ANY_ACCENT = re.compile("[{}]".format("".join(ACCENTS)))
_RIGHT_TO_LEFT_WORD = re.compile("[\u05d0-\u05f2\u0620-\u06ff]{2,}")
_LAM_ALEF = re.compile("ل[اأإآ]|ا?لله")
_SYMBOL_FONT_BULLET = re.compile("[\uf0b7\uf0a7\uf0d8\uf076\uf0fc]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\ufeff\u2061-\u2064]")
# Word sets a formula's letters in alphabets of their own.
_MATHEMATICAL_LETTER = re.compile("[\U0001d400-\U0001d49b\U0001d6a8-\U0001d7ff\u210e]")
_ODD_SPACE = re.compile(r"[^\S\n ]")
_DOTS = re.compile(r"(?<![.·…])(?: ?[.·…]){4,}+ *(?=[\divxl][\divxl, –-]*$)", re.MULTILINE)
_WORD = re.compile(r"\S+")


def spell_out(page: Placed) -> Placed:
    """Replace codes by the letters that they stand for. What is still odd afterwards is garbled."""
    page = page.sub(_LINE_END_HYPHEN, "-\n").sub(_LINE_END, "\n")
    page = page.sub(_TEX_LIGATURE, lambda slot: _TEX_SLOTS[slot[0]]).sub(_SYMBOL_FONT_BULLET, "•")
    page = page.sub(_MATHEMATICAL_LETTER, lambda letter: unicodedata.normalize("NFKC", letter[0]))
    page = _attach_accents(_right_ligatures(page))
    return page.sub(_GLYPH_FORM, lambda form: unicodedata.normalize("NFKC", form[0]))


def tidy(page: Placed) -> Placed:
    """Leave only storable, composed text, spaces and newlines. What cannot be stored leaves a trace."""
    page = page.sub(_INVISIBLE, "").sub(UNSTORABLE, UNKNOWN).sub(_ODD_SPACE, " ").sub(_DOTS, f" {LEADER} ")
    if unicodedata.is_normalized("NFC", page.text):
        return page
    return page.sub(_WORD, lambda word: unicodedata.normalize("NFC", word[0]))


def _attach_accents(page: Placed) -> Placed:
    """An accent that is drawn over a letter belongs to it. One that is drawn beside it is a symbol."""

    def attach(pair: re.Match[str]) -> str:
        accent, letter = sorted((pair.start(), pair.start() + 1), key=lambda n: page.text[n] not in ACCENTS)
        middle = (page.boxes[accent, 0] + page.boxes[accent, 2]) / 2
        if not page.boxes[letter, 0] < middle < page.boxes[letter, 2]:
            return pair[0]
        return page.text[letter].replace("ı", "i") + ACCENTS[page.text[accent]]

    if not _ANY_ACCENT.search(page.text):
        return page
    for pattern in (f"{_ANY_ACCENT.pattern}[A-Za-zıΑ-ωµ]", f"[A-Za-zΑ-ωµ]{_ANY_ACCENT.pattern}"):
        page = page.sub(re.compile(pattern), attach)
    return page


def _right_ligatures(page: Placed) -> Placed:
    """PDFium puts right-to-left glyphs in reading order, and so reverses the letters within a ligature.

    Lam-alef and Allah come out right when the font maps them to one code point, and are left so.
    """

    def unreverse(word: re.Match[str]) -> str:
        glyphs = groupby(range(*word.span()), key=lambda n: page.boxes[n].tobytes())
        spelt = ("".join(page.text[n] for n in letters) for _, letters in glyphs)
        return "".join(letters if _LAM_ALEF.fullmatch(letters) else letters[::-1] for letters in spelt)

    return page.sub(_RIGHT_TO_LEFT_WORD, unreverse)
