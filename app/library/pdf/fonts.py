"""Name the signs of fonts that files leave unnamed or misnamed: Symbol, TeX's and the dingbats."""

import re
import zlib
from collections.abc import Callable
from functools import cache, partial

from app.library import dingbats
from app.library.notation import UNKNOWN, from_symbol_font, is_symbol_font

Speller = Callable[[str, bool], str]
"""From a character as PDFium gives it, and whether that is only its place in the font, to the right one."""

TEX_EXTENSION = "cmex"
"""The font of TeX's large brackets and operators, whose order of signs its successors keep."""

_EXTENSION = re.compile(rf"{TEX_EXTENSION}|[pt]xex|mtex|math-?extension", re.IGNORECASE)
_FOR_MATHEMATICS = re.compile(r"^$|ex|math|^[FRT]\d+", re.IGNORECASE)
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|medi(?!um)|^(?:cm|sf|ec)(?:ss)?[bs]x|^cmb\d)|(?:-|[a-z][TO])Bd?I?t?$|[-.]Bd"
)
_DINGBATS = re.compile(r"(wingdings|webdings)[ -]?([23])?|wingding|dingbat|awesome", re.IGNORECASE)
# By place in the font, sixteen to a line. The hook or tail of an arrow or a brace counts for nothing.
_TEX_SYMBOLS = (
    "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•"
    "≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻"
    "←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝"
    "′∞∈∋△▽\u0338\u200b∀∃¬∅ℜℑ⊤⊥"
    "ℵABCDEFGHIJKLMNO"
    "PQRSTUVWXYZ∪∩⊎∧∨"
    "⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀"
    "√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"
)
_TEX_ITALIC = (
    "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵ"
    "ζηθικλμνξπρστυϕχ"
    "ψωεϑϖϱςφ↼↽⇀⇁\u200b\u200b▷◁"
    "0123456789.,</>⋆"
    "∂ABCDEFGHIJKLMNO"
    "PQRSTUVWXYZ♭♮♯⌣⌢"
    "ℓabcdefghijklmno"
    "pqrstuvwxyzıȷ℘→⁀"
)
_TEX_EXTENSION = (
    "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\"
    "()()[]⌊⌋⌈⌉{}⟨⟩/\\"
    "()[]⌊⌋⌈⌉{}⟨⟩/\\/\\"
    "⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪⎪"
    "⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂"
    "∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁"
    "∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}"
    "√√√√√⎪√‖↑↓\u200b\u200b\u200b\u200b⇑⇓"
)
# The newtx and newpx fonts go on from there.
_LATER_SIGNS = dict(zip("©ª«¬\xad®ÍÎÕÖ", "⎛⎞⎝⎠⎜⎟∑∏∑∏", strict=True))
_BY_PLACE = {
    re.compile(r"cmb?sy|[pt]xsy(?![a-c])|mathsymbols", re.IGNORECASE): _TEX_SYMBOLS,
    re.compile(r"cmmi|mathitalic", re.IGNORECASE): _TEX_ITALIC,
    _EXTENSION: _TEX_EXTENSION,
}
_BULLETS = str.maketrans(dict.fromkeys("·▪■●○◉◎◆❖➢", "•"))
# Adobe's private codes for the parts of tall brackets, from U+F8EB on.
BRACKET_PARTS = str.maketrans(dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", start=0xF8EB)))


def number_of(font: str) -> int:
    """The same for every subset of it."""
    return zlib.crc32(font.rpartition("+")[2].encode())


def is_bold(font: str) -> bool:
    """By its name, since programs fill in the weight at random."""
    return _BOLD.search(font.rpartition("+")[2]) is not None


def has_tall_signs(font: str) -> bool:
    """TeX's large brackets and operators hang from their origin, so it says nothing of their line."""
    return _EXTENSION.search(font) is not None


def may_be_for_mathematics(font: str) -> bool:
    """A bitmap font has no name, or one that the program made up."""
    return speller_for(font) is None and _FOR_MATHEMATICS.search(font) is not None


@cache
def speller_for(font: str) -> Speller | None:
    """None for an ordinary font."""
    if is_symbol_font(font):
        return lambda character, _: from_symbol_font(character)
    if found := _DINGBATS.search(font):
        return partial(_dingbat, " ".join(filter(None, found.groups())))
    for family, signs in _BY_PLACE.items():
        if family.search(font):
            return lambda character, unmapped: _at_place(signs, character) if unmapped else character
    return None


def _at_place(signs: str, character: str) -> str:
    if ord(character) < len(signs):
        return signs[ord(character)]
    return _LATER_SIGNS.get(character, UNKNOWN) if signs is _TEX_EXTENSION else UNKNOWN


def _dingbat(family: str, character: str, unmapped: bool) -> str:
    """A subset may have moved its glyphs, so a bare place in the font names none."""
    is_private = "\ue000" <= character <= "\uf8ff"
    if character != " " and (character < " " or (unmapped and not is_private)):
        return "•"
    sign = dingbats.in_font(character, family)
    return "•" if is_private and sign == character else sign.translate(_BULLETS)
