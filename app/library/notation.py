"""The one written form for what a page sets in two dimensions, whichever format it came in.

10⁶  H₂O  x^(n+1)  x_i  (a+b)/2  √(x+1)  1200[1]  [struck out: forty]
"""

import re
import unicodedata
from collections.abc import Collection, Sequence

from pypdf._codecs import charset_encoding

from app.library.gaps import GAP
from app.library.text import sentences

UNKNOWN = "\ufffd"
"""Stands for a character that the file draws and does not name."""
UNREADABLE_FORMULA = "[unreadable formula]"
IN_THE_FIGURE = "[in the figure: "
STRUCK_OUT = "[struck out: "
SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋"
LARGE_OPERATORS = "∑∏∐∫∬∭∮⋃⋂⋀⋁⨀⨁⨂"

_LEVEL = "0123456789+-"
_UP, _DOWN = (str.maketrans(f"{_LEVEL}−–", f"{forms}{forms[-1] * 2}") for forms in (SUPERSCRIPTS, SUBSCRIPTS))
_FROM_ABOVE = str.maketrans(SUPERSCRIPTS, _LEVEL)
_FIGURES = re.compile("[0-9+−–-]+")
_READS_ON_THE_LINE = re.compile(r"st|nd|rd|th|ème|[′″'’*†‡§®™°ºª.,]+|\[.*\]")
_SAME_SIGN = {"◦": "°", "∘": "°", "TM": "™"}
_ONE_TERM = re.compile(rf"[√∂]?(?:[\d.,]+|[^\W\d_]+)[{SUPERSCRIPTS}{SUBSCRIPTS}′!\u0300-\u036f]*|.")
_BRACKETED = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_STRUCK = re.compile(re.escape(STRUCK_OUT) + r"((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_OPERATOR = re.compile("[-−+±/×·= ]")
_OPEN_SCRIPT = re.compile("[_^][^(]$")
_RAISED_FIGURE = "[⁰¹²³⁴⁵⁶⁷⁸⁹]"
RAISED_NUMBER = re.compile(rf"(?<![{SUPERSCRIPTS}]){_RAISED_FIGURE}{{1,3}}(?![{SUPERSCRIPTS}])")
_BEFORE_A_NOTE = re.compile(
    r"(?:(?<=[^\s.])\.|(?<=\S)[,;:!?”’\"]|\b[^\W\d_]{4,}\)?|(?<![\d.])\d{4,}|\d(?:,|[.]\d{3}[.])\d{3})$"
)
_TAKES_A_POWER = re.compile(r"(?:sinh|cosh|tanh|sech|inch|feet|foot|(?:met(?:re|er)|mile|yard|second)s?)$")
_BEFORE_A_KNOWN_NOTE = re.compile(r"(?:(?<!\d)(?!10$)\d{2,}%?|[a-z]{3}|[A-Z]{2})\)?$")
_STARTS_A_NOTE = re.compile(r" \w|[^\W\d_]{3}|[^\W\d_]+ [a-z]{2}| ?[“\"]")
_ELEMENT_SYMBOL = re.compile("[A-Z][a-z]*")
_ELEMENTS = (
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr "
    "Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb "
    "Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf"
)
_PROTONS = {symbol: place for place, symbol in enumerate(_ELEMENTS.split(), start=1)}
_LOOK_BACK = 12
_SYMBOL_PAGE = 0xF000
_SYMBOL = charset_encoding["/Symbol"]
_SYMBOL_FONT = re.compile(r"(?:\w{6}\+)?symbol(?:\s?mt|ps)?(?:[,-]\w+)?", re.IGNORECASE)


def raised(script: str) -> str:
    script = _SAME_SIGN.get(script := script.strip(), script)
    if not script or _READS_ON_THE_LINE.fullmatch(script):
        return script
    return _script(script, _UP, "^")


def lowered(script: str) -> str:
    return _script(script, _DOWN, "_") if (script := script.strip()) else ""


def scripted(base: str, below: str = "", above: str = "") -> str:
    """A base that is a sum or a fraction is put in brackets, to which the scripts then belong."""
    is_compound = len(base) > 1 and _OPERATOR.search(_BRACKETED.sub("", base)) and base[-1] not in ")]}|"
    return (grouped(base) if is_compound else base) + lowered(below) + raised(above)


def run_together(first: str, second: str) -> str:
    """With a space only where a script such as ^n would seem to go on."""
    return first + " " * bool(_OPEN_SCRIPT.search(first[-2:]) and second[:1].isalnum()) + second


def fraction(above: str, below: str) -> str:
    return f"{grouped(above)}/{grouped(below)}"


def root(radicand: str, degree: str = "") -> str:
    is_product = len(radicand := radicand.strip()) > 1 and radicand.isalpha()
    return f"{raised(degree)}√{f'({radicand})' if is_product else grouped(radicand)}"


def matrix(rows: Sequence[Sequence[str]]) -> str:
    """Without its brackets."""
    return "; ".join(", ".join(row) for row in rows)


def grouped(expression: str) -> str:
    """In brackets, unless it is one term."""
    expression = expression.strip()
    whole = _ONE_TERM.fullmatch(expression) or _BRACKETED.fullmatch(expression)
    return expression if whole else f"({expression})"


def fraction_between(before: str, written: str, after: str) -> str:
    """A fraction, set off from the characters on each side of it where it would run into them."""
    if before.isdecimal() and written.replace("/", "").isdecimal():
        return f" {written}"
    runs_on = before.isalnum() or after.isalnum() or (after and after in f"([√∂^{LARGE_OPERATORS}")
    return f"({written})" if runs_on else written


def struck(words: str) -> str:
    """Each sentence is marked, since each may be quoted alone."""
    marked, done = "", 0
    for start, end in sentences(words):
        marked += f"{words[done:start]}{STRUCK_OUT}{words[start:end]}]"
        done = end
    return marked + words[done:]


def withdrawn(sentence: str) -> str | None:
    """Its words, if all of it is struck out."""
    return whole[1] if (whole := _STRUCK.fullmatch(sentence.rstrip("."))) else None


def in_force(sentence: str) -> str:
    """What it says as it now stands, in words that a small model will not take the wrong way."""
    if STRUCK_OUT not in sentence:
        return sentence
    if words := withdrawn(sentence):
        return f"It is no longer true that {words}"
    return " ".join(_STRUCK.sub("", sentence).split())


def picture(description: str) -> str:
    return f"[picture: {description}]" if description else "[picture]"


def unread(what: str) -> str:
    """Stands where a part of the file could not be read. `what` is as in "a chart"."""
    return f"[not read: {what}]"


def unread_parts(text: str) -> list[str]:
    """What each gap in a text stands for."""
    return GAP.findall(text) + ["a formula"] * text.count(UNREADABLE_FORMULA)


def note_mark(mark: str) -> str:
    return f"[{mark.strip().strip('[]()').translate(_FROM_ABOVE)}]"


def as_note_or_power(number: re.Match[str], notes: Collection[str] = ()) -> str:
    """A match of `RAISED_NUMBER`, as a note's mark if it is one. `notes` are the marks of those nearby."""
    text, mark = number.string, note_mark(number[0])
    before = text[max(0, number.start() - _LOOK_BACK) : number.start()]
    if not before or before.endswith("\n"):
        starts_note = _STARTS_A_NOTE.match(text, number.end()) and not _is_mass_number(number)
        return mark + " " * (text[number.end()] != " ") if starts_note else number[0]
    if _TAKES_A_POWER.search(before) or text[number.end() : number.end() + 1].isupper():
        return number[0]
    is_note = _BEFORE_A_NOTE.search(before) or (mark in notes and _BEFORE_A_KNOWN_NOTE.search(before))
    return mark if is_note else number[0]


def is_symbol_font(name: str) -> bool:
    return _SYMBOL_FONT.fullmatch(name.strip("\"' ")) is not None


def from_symbol_font(text: str) -> str:
    """Files name its signs by their places in the font, so that μ is "m", or U+F06D. It has no Latin."""

    def sign(character: str) -> str:
        place = ord(character) - _SYMBOL_PAGE
        if 0x20 <= place <= 0xFF:
            return _SYMBOL[place]
        return _SYMBOL[ord(character)] if character.isascii() and character.isalpha() else character

    return "".join(map(sign, text))


def accented(letters: str, accent: str) -> str:
    """`accent` is a combining character."""
    return unicodedata.normalize("NFC", "".join(letter + accent for letter in letters))


def _is_mass_number(number: re.Match[str]) -> bool:
    """As in ¹⁴C. An isotope is two or three times as heavy as its element's place in the table."""
    symbol = _ELEMENT_SYMBOL.match(number.string, number.end())
    protons = _PROTONS.get(symbol[0], 0) if symbol else 0
    return protons > 0 and 2 * protons - 1 <= int(number[0].translate(_FROM_ABOVE)) <= 3 * protons


def _script(script: str, small_forms: dict[int, int], sign: str) -> str:
    if _FIGURES.fullmatch(closed := script.replace(" ", "")):
        return closed.translate(small_forms)
    return sign + (script if len(script) == 1 or _BRACKETED.fullmatch(script) else f"({script})")
