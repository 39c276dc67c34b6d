"""Work out which letters an unnamed glyph stands for, from the words that it is in."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from app.library.notation import UNKNOWN
from app.library.pdf.lines import Line

_UNNAMED = "\ue000-\uf8ff\ufffd"
_ANY = re.compile(f"[{_UNNAMED}]")
_WORD = re.compile(rf"[^\W\d_]*[{_UNNAMED}](?:[^\W\d_]|[{_UNNAMED}])*")
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "Th", "ft", "ti", "tt", "st", "ct")
_AS_APPLE_HAS_THEM = {"\uf001": "fi", "\uf002": "fl"}
# A book that sets a word with a ligature does so every time, and so is itself no witness to the spelling.
_STEMS = re.compile(
    "first|field|fin[deaig]|fi[lxv]e|fill|fire|fish|figur|fight|firm|fib[re]|fif|filt|^fits?$|defin|specifi"
    "|benefi|signifi|ifie[ds]|ificat|profi|confi|scientifi|artifici"
    "|flow|floo|flat|flam|fla[xgskv]|flu[iexs]|flect|flight|flict|flo[acu]|fl[ye]|briefly"
    "|differ|effe|effor|offe|affe|affo|^off$|staff|stuff|stiff|suffe|coffee|cliff|buff|diffus|offs"
    "|offic|effic|suffi[cx]|diffic|traffic|affi[nrx]|shuffl|baffl|waffl|offli|afflu"
    "|^th(e|is|at|ere|ey|ese|en|ose|us)$|after|often|^left|soft|shift|lift|tion|ti[mv]e|until|itt|ett[ei]|att"
)


def spell_ligatures(lines: Iterable[Line], is_known: Callable[[str], bool]) -> None:
    """What cannot be worked out leaves a trace, or is taken for a bullet if it starts a line alone."""
    spoilt = [line for line in lines if _ANY.search(line.text)]

    def readings(word: str, glyph: str) -> list[str]:
        if len(word) < 3 or len(_ANY.findall(word)) > 1:
            return []
        at = word.index(glyph)

        def fit(letters: str) -> int:
            """How much of the word is vouched for."""
            spelt = word.replace(glyph, letters).lower()
            stems = filter(None, (_STEMS.match(spelt, start) for start in range(at + 1)))
            covering = (len(stem[0]) for stem in stems if stem.end() >= at + len(letters))
            return len(spelt) if is_known(spelt) else max(covering, default=0)

        fits = {letters: fit(letters) for letters in _LIGATURES if letters.islower() or not at}
        return [letters for letters in fits if 0 < fits[letters] == max(fits.values())]

    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    words = {word for line in spoilt for word in _WORD.findall(line.text) if len(word) > 2}
    uses = Counter(glyph for word in words for glyph in set(_ANY.findall(word)))
    for word in sorted(words):
        for glyph in set(_ANY.findall(word)):
            votes[glyph].update(readings(word, glyph))
    agreed = _AS_APPLE_HAS_THEM | {
        glyph: best
        for glyph, counts in votes.items()
        for best, count in counts.most_common(1)
        if glyph != UNKNOWN and count >= uses[glyph] / 4
    }

    def spelt(found: re.Match[str]) -> str:
        word = found[0]
        if len(word) == 1:
            return "•" if not found.start() and word != UNKNOWN and found.string[1:2] == " " else UNKNOWN
        # One code may stand for every glyph that has none, so each such word is judged alone.
        alone = readings(word, UNKNOWN) if UNKNOWN in word else []
        return _ANY.sub(lambda glyph: agreed.get(glyph[0], alone[0] if alone else UNKNOWN), word)

    for line in spoilt:
        line.respell(_WORD, spelt)
