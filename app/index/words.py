"""Turn text in any script into the terms that keyword search compares."""

import re
import unicodedata
from functools import lru_cache

import Stemmer
from bm25s.stopwords import STOPWORDS_EN

from app.library.notation import SUBSCRIPTS, SUPERSCRIPTS, lowered, raised

STOPWORDS = frozenset(STOPWORDS_EN) | {"what", "which", "who", "whom", "when", "where", "why", "how"}
STOPWORDS |= {"do", "does", "did", "were", "s"}

_FEWEST_STATEMENT_WORDS = 4
_LONGEST_REMEMBERED_CHARS = 1000

_IDEOGRAPHS = "\u3005\u3400-\u9fff\U00020000-\U0003ffff"
# Kana, Thai, Lao, Burmese and Khmer mark no words either. Korean does, but joins its particles to them.
UNSPACED = f"{_IDEOGRAPHS}\u3040-\u30fa\u30fc-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3"
# Indic vowel signs are parts of words, though not letters to `re`. The two full stops are left out.
INDIC = "\u0900-\u0963\u0966-\u0dff"
_TERM = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[{INDIC}])+)")
_IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")

# What writers put in or leave out at will: accents, Hebrew and Arabic vowel marks, the stretching
# stroke, the Devanagari dot for foreign sounds, and joiners.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u093c\u200c\u200d]")
_SAME_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
    | {"ى": "ي", "ی": "ي", "ک": "ك", "ٱ": "ا", "\u0901": "\u0902"}
)
_FIGURES = r"[-+−]?\d+[-+−]?|[-+−]"
_TYPED_SCRIPT = re.compile(
    rf"(?<=[\w)}}])(?: ?\^ ?|(?<=\d)\*\*|_)"
    rf"(?:[{{(](?P<bracketed>{_FIGURES})[}})]|(?P<bare>[-+−]?\d+(?:[-+−](?!\w))?))"
    rf"|<su[pb]>(?P<tagged>{_FIGURES})</su[pb]>"
)
_RAISED = re.compile(f"[{SUPERSCRIPTS}]+")
_POWER = re.compile(rf"([^\W_{SUPERSCRIPTS}]{{1,12}})([{SUPERSCRIPTS}]+)")
_UNIT_POWER = re.compile(r"\b([A-Za-zμµ]{1,3})([²³])")
_JOINS_A_FIGURE = re.compile(rf"(?<=[0-9])[{SUBSCRIPTS}¼-¾⅐-⅞]")
_LONE_GREEK = re.compile("(?<![^\\W\\d_])(?<![α-ω] )[α-ωΓΔΘΛΞΠΣΦΨΩ](?![A-Za-zά-ώ]| [Α-ώ])")
_STEMMERS = {
    "ARABIC": "arabic",
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}


def terms(text: str) -> list[str]:
    """Stems without case or accents. A script that marks no words gives pairs of characters.

    An ideograph counts by itself too, because many words are just one.
    """
    return list(_remembered_terms(text) if len(text) <= _LONGEST_REMEMBERED_CHARS else _terms(text))


def _terms(text: str) -> tuple[str, ...]:
    text, found = _without_notation(text)
    for run, word in _TERM.findall(folded(text)):
        if run:
            found += [run[n : n + 2] for n in range(len(run) - 1)]
            found += _IDEOGRAPH.findall(run) if len(run) > 1 else [run]
        elif word not in STOPWORDS:
            found.append(stem_of(word))
    return tuple(found)


# One search asks for the terms of the same question, passages and sentences many times over.
_remembered_terms = lru_cache(maxsize=1024)(_terms)


def overlap(query: str, text: str) -> float:
    """The share of the query's terms that the text has too."""
    wanted = set(terms(query))
    return len(wanted.intersection(terms(text))) / (len(wanted) or 1)


def is_statement(text: str) -> bool:
    """Whether there are words enough for a sentence. A bare name or date can be neither true nor false."""
    return len(text.split()) >= _FEWEST_STATEMENT_WORDS


def in_one_notation(text: str) -> str:
    """With 10^6, 10**6, 10^{6} and 10<sup>6</sup> as 10⁶, and H_2O as H₂O."""
    if not ("^" in text or "_" in text or "**" in text or "<su" in text):
        return text

    def script(typed: re.Match[str]) -> str:
        figures = typed["bracketed"] or typed["bare"] or typed["tagged"]
        return lowered(figures) if typed[0].startswith(("_", "<sub")) else raised(figures)

    return _TYPED_SCRIPT.sub(script, text)


def _without_notation(text: str) -> tuple[str, list[str]]:
    """The text with scripts set apart where they would join a figure, and the terms that they give.

    10⁶ must not match 106. Yet people type H₂O as H2O, and m² as m2.
    """
    if (text := in_one_notation(text)).isascii():
        return text, []
    found = [
        unicodedata.normalize("NFKC", f"{base}^{power}").casefold() for base, power in _POWER.findall(text)
    ]
    found += [f"{unit}{unicodedata.digit(power)}".casefold() for unit, power in _UNIT_POWER.findall(text)]
    found += map(greek_name, _LONE_GREEK.findall(text))
    return _JOINS_A_FIGURE.sub(r" \g<0>", _RAISED.sub(" ", text)), found


def greek_name(letter: str) -> str:
    return unicodedata.name(letter).rpartition(" ")[2].lower().replace("lamda", "lambda")


def folded(text: str) -> str:
    """Without case, accents, ligatures and vowel marks."""
    if text.isascii():
        return text.lower()
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_SAME_LETTERS)


@lru_cache(maxsize=100_000)
def stem_of(word: str) -> str:
    """By the commonest language of its script, so that a question and a book need no label to agree."""
    if word.isdecimal():
        return "".join(str(unicodedata.decimal(digit)) for digit in word)
    language = _STEMMERS.get(unicodedata.name(word[0], "").partition(" ")[0], "english")
    # A stemmer is cheap to make and unsafe to share between threads.
    stem: str = Stemmer.Stemmer(language, 0).stemWord(word)
    return stem or word
