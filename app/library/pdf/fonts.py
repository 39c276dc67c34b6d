"""Name the signs of fonts that files leave unnamed or misnamed: Symbol, TeX's and the dingbats."""

import re
from collections.abc import Callable
from functools import cache

from app.library.notation import UNKNOWN, from_symbol_font, is_symbol_font

Speller = Callable[[str, bool], str]
"""From a character as PDFium gives it, and whether that is only its place in the font, to the right one."""

_EXTENSION = re.compile(r"cmex|[pt]xex|mtex|mathextension", re.IGNORECASE)
_DINGBATS = re.compile(r"wingding|webding|dingbat|awesome", re.IGNORECASE)
# By place in the font, sixteen to a line. The hook or the tail of an arrow counts for nothing.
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
    "√√√√√⎪√‖↑↓"
)
_BY_PLACE = {
    re.compile(r"cmb?sy|[pt]xsy(?![a-c])|mathsymbols", re.IGNORECASE): _TEX_SYMBOLS,
    re.compile(r"cmmi|mathitalic", re.IGNORECASE): _TEX_ITALIC,
    _EXTENSION: _TEX_EXTENSION,
}
_WINGDINGS = dict(zip("\uf0fc\uf0fb\uf0fe\uf0fd\uf0a8\uf06f\uf0df\uf0e0\uf0e8", "✓✗☑☒☐☐←→→", strict=True))
# Adobe's private codes for the parts of tall brackets, from U+F8EB on.
BRACKET_PARTS = str.maketrans(dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", start=0xF8EB)))


def has_tall_signs(font: str) -> bool:
    """TeX's large brackets and operators hang from their origin, so it says nothing of their line."""
    return _EXTENSION.search(font) is not None


@cache
def speller_for(font: str) -> Speller | None:
    """None for an ordinary font."""
    if is_symbol_font(font):
        return lambda character, _: from_symbol_font(character)
    if _DINGBATS.search(font):
        return _dingbat
    for family, signs in _BY_PLACE.items():
        if family.search(font):
            return lambda character, unmapped: _at_place(signs, character) if unmapped else character
    return None


def _at_place(signs: str, character: str) -> str:
    return signs[ord(character)] if ord(character) < len(signs) else UNKNOWN


def _dingbat(character: str, unmapped: bool) -> str:
    is_code = unmapped or character < " " or "\ue000" <= character <= "\uf8ff"
    return _WINGDINGS.get(character, "•") if is_code and character != " " else character
