"""What stands before each item of a numbered list, since the text may refer to it: "the answer is b"."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

_HIGHEST = 3999
_AS_HTML = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_CAPITALS = re.compile("upper|Upper|UPPER|Uc|^[ΑА],")
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_HEBREW = dict(
    zip((400, 300, 200, *range(100, 10, -10), *range(10, 0, -1)), "תשרקצפעסנמלכיטחזוהדגבא", strict=True)
)
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}


def numeral(number: int, style: str) -> str:
    """`style` is as HTML, CSS, Word or PowerPoint names it: "a", "lower-alpha", "lowerLetter"."""
    style = _AS_HTML.get(style, style)
    written = _system(style)(number) if 0 < number <= _HIGHEST else ""
    return (written.upper() if _CAPITALS.search(style) else written) or str(number)


def _alphabetic(letters: str, number: int) -> str:
    """After z come aa and ab."""
    before, place = divmod(number - 1, len(letters))
    return (_alphabetic(letters, before) if before else "") + letters[place]


def _doubled(letters: str, number: int) -> str:
    """After z come aa and bb, as in Office."""
    rounds, place = divmod(number - 1, len(letters))
    return letters[place] * (rounds + 1)


def _fixed(signs: str, number: int) -> str:
    return signs[number - 1 : number]


def _positional(digits: str, number: int) -> str:
    return "".join(digits[int(digit)] for digit in str(number))


def _additive(signs: dict[int, str], number: int) -> str:
    written = ""
    for worth, sign in signs.items():
        count, number = divmod(number, worth)
        written += sign * count
    return written


def _hebrew(number: int) -> str:
    return _additive(_HEBREW, number).replace("יה", "טו").replace("יו", "טז")


def _counting(signs: str, number: int) -> str:
    """`signs` are those for one to ten, in Chinese or Japanese."""
    tens, units = divmod(number, 10)
    return (
        _fixed(signs, tens) * (tens > 1) + signs[9] * (tens > 0) + _fixed(signs, units) if tens < 10 else ""
    )


def _ordinal(number: int) -> str:
    return str(number) + (
        "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )


def _in_words(number: int, *, ordinal: bool = False) -> str:
    if number >= 100:
        return ""
    names, (tens, units) = _CARDINALS.split(), divmod(number, 10)
    *first, last = [names[number - 1]] if tens < 2 else [names[17 + tens], *names[units - 1 : units]]
    if ordinal:
        last = _ORDINALS.get(last, re.sub("y$", "ie", last) + "th")
    return "-".join([*first, last]).capitalize()


# By how each name starts, without "lower" or "upper". The first that fits is taken.
_SYSTEMS: dict[str, Callable[[int], str]] = {
    "letter|alpha[lu]c": partial(_doubled, _LATIN),
    "alpha|latin": partial(_alphabetic, _LATIN),
    "roman": partial(_additive, _ROMAN),
    "decimalzero|decimal-leading-zero": "{:02}".format,
    "001": "{:03}".format,
    "0001": "{:04}".format,
    "ordinaltext": partial(_in_words, ordinal=True),
    "cardinaltext": _in_words,
    "ordinal": _ordinal,
    "chicago": partial(_doubled, "*†‡§"),
    "decimalenclosedcircle|circlenum": partial(_fixed, "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    "decimalenclosedparen": "({})".format,
    "decimalenclosedfullstop": "{}.".format,
    "greek|α": partial(_alphabetic, "αβγδεζηθικλμνξοπρστυφχψω"),
    "russian|а": partial(_doubled, "абвгдежзиклмнопрстуфхцчшщыэюя"),
    "hebrew2": partial(_doubled, "אבגדהוזחטיכלמנסעפצקרשת"),
    "hebrew": _hebrew,
    "arabicalpha|arabic1": partial(_doubled, "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    "arabicabjad|arabic2": partial(_doubled, "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    "arabic-indic": partial(_positional, "٠١٢٣٤٥٦٧٨٩"),
    "persian": partial(_positional, "۰۱۲۳۴۵۶۷۸۹"),
    "hindinum|devanagari": partial(_positional, "०१२३४५६७८९"),
    # Word has these two names the wrong way round.
    "hindivowels|hindialpha1": partial(_doubled, "कखगघङचछजझञटठडढणतथदधनऩपफबभमयरऱलळऴवशषसह"),
    "hindiconsonants|hindialpha": partial(_doubled, "अआइईउऊऋऌऍऎएऐऑऒओऔ"),
    "thailetters|thaialpha": partial(_doubled, "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
    "thai$|thainum": partial(_positional, "๐๑๒๓๔๕๖๗๘๙"),
    "ideographtraditional|cjk-heavenly": partial(_fixed, "甲乙丙丁戊己庚辛壬癸"),
    "ideographzodiac$|cjk-earthly": partial(_fixed, "子丑寅卯辰巳午未申酉戌亥"),
    "ideographlegal|trad-chinese-formal": partial(_counting, "壹貳參肆伍陸柒捌玖拾"),
    "chineselegal|simp-chinese-formal": partial(_counting, "壹贰叁肆伍陆柒捌玖拾"),
    r"\w+digital(?:2|tenthousand)|(?:ideograph|taiwanese)digital|cjk-decimal": partial(
        _positional, "〇一二三四五六七八九"
    ),
    "chinese|taiwanese|japanese|ea1|cjk-ideographic|.*-chinese": partial(_counting, "一二三四五六七八九十"),
    "iroha|katakana-iroha": partial(_fixed, "イロハニホヘトチリヌルヲワカヨタレソツネナラム"),
    "aiueo|katakana": partial(_fixed, "アイウエオカキクケコサシスセソタチツテトナニヌネノ"),
    "hiragana$": partial(_fixed, "あいうえおかきくけこさしすせそたちつてとなにぬねの"),
    "ganada|hangul$": partial(_fixed, "가나다라마바사아자차카타파하"),
    "chosung|hangul-consonant": partial(_fixed, "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
}


@lru_cache(maxsize=256)
def _system(style: str) -> Callable[[int], str]:
    name = re.sub("(?:lower|upper)-?", "", style.strip().lower())
    return next((write for names, write in _SYSTEMS.items() if re.match(names, name)), str)
