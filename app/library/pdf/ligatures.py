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
_SHAPES, _SHAPES_PER_HEIGHT = range(0xEC00, 0xF000), 200
_ALIKE = {letters: pair for pair in (("fi", "fl"), ("ffi", "ffl")) for letters in pair}
_AFTER_FL = re.compile("[aouy]|e(?![dlnrs])")
# A book that sets a word with a ligature does so every time, and so is itself no witness to the spelling.
_STEMS = re.compile(
    "first|field|fin[deaig]|fi[lxv]e|fill|fire|fish|figur|fight|firm|fib[re]|fif|filt|^fits?$|defin|specifi"
    "|benefi|signifi|ifie[ds]|ifiab|ificat|profi|confi|scientifi|artifici"
    "|flow|floo|flat|flam|fla[xgskv]|flu[iexs]|flect|flight|(?:con|in|af)flict|flo[acu]|fl[ye]|briefly"
    "|differ|effe|effor|offe|aff[aeo]|^off$|staff|stuff|stiff|suffe|coffee|cliff|buff|diffus|offs"
    "|offic|effic|suffi[cx]|diffic|traffic|affi[nrx]|shuffl|baffl|waffl|offli|afflu"
    "|^th(e|is|at|ere|ey|ese|en|ose|us)$|after|often|^left|soft|shift|lift|tion|ti[mv]e|until|itt|ett[ei]|att"
)


def named_by_shape(width: float, height: float) -> str:
    """A private character for a glyph with no code, which is the same wherever the glyph is."""
    return chr(_SHAPES[min(round(_SHAPES_PER_HEIGHT * width / height), len(_SHAPES) - 1)])


def has_ligature(word: str) -> bool:
    """Whether all that is wrong with it is a glyph with no name, where a common word has a ligature."""
    return any(_readings(part, lambda _: False) for part in _WORD.findall(word))


def spell_ligatures(lines: Iterable[Line], is_known: Callable[[str], bool]) -> None:
    """What cannot be worked out leaves a trace, or is taken for a bullet if it starts a line alone."""
    spoilt = [line for line in lines if _ANY.search(line.text)]
    words = {word for line in spoilt for word in _WORD.findall(line.text) if len(word) > 2}
    readings = {word: _readings(word, is_known) for word in sorted(words)}
    uses = Counter(glyph for word in words for glyph in set(_ANY.findall(word)))
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, own in readings.items():
        votes[_ANY.findall(word)[0]].update(own)

    def letters_of(glyph: re.Match[str]) -> str:
        if glyph[0] in _AS_APPLE_HAS_THEM:
            return _AS_APPLE_HAS_THEM[glyph[0]]
        counts, own = votes[glyph[0]], readings.get(glyph.string, [])
        # One code may stand for every glyph that has none, so each such word is judged alone.
        if glyph[0] == UNKNOWN:
            return own[0] if own else UNKNOWN
        best = max(_LIGATURES, key=counts.__getitem__)
        alike = _ALIKE.get(best, (best,)) if ord(glyph[0]) in _SHAPES else (best,)
        if sum(counts[letters] for letters in alike) < uses[glyph[0]] / 4 or not counts[best]:
            return UNKNOWN
        usual = alike[-1] if _AFTER_FL.match(glyph.string, glyph.end()) else alike[0]
        return next((letters for letters in own if letters in alike), usual)

    def spelt(found: re.Match[str]) -> str:
        word = found[0]
        if len(word) == 1:
            return "•" if not found.start() and word != UNKNOWN and found.string[1:2] == " " else UNKNOWN
        return _ANY.sub(letters_of, word)

    for line in spoilt:
        line.respell(_WORD, spelt)


def _readings(word: str, is_known: Callable[[str], bool]) -> list[str]:
    """The ligatures that best fit its one unnamed glyph."""
    glyph, *others = _ANY.finditer(word)
    if len(word) < 3 or others:
        return []
    at = glyph.start()

    def fit(letters: str) -> int:
        """How much of the word is vouched for."""
        spelt = word.replace(glyph[0], letters).lower()
        stems = filter(None, (_STEMS.match(spelt, start) for start in range(at + 1)))
        covering = (len(stem[0]) for stem in stems if stem.end() >= at + len(letters))
        return len(spelt) if is_known(spelt) else max(covering, default=0)

    fits = {letters: fit(letters) for letters in _LIGATURES if letters.islower() or not at}
    return [letters for letters in fits if 0 < fits[letters] == max(fits.values())]
