"""The number or bullet that Word shows before a paragraph. The file holds only the rules for counting."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from app.library.dingbats import TICK_BOXES, in_font
from app.library.flowing.drawingml import name_of
from app.library.flowing.lists import numeral
from app.library.flowing.package import Element
from app.library.flowing.word.elements import OFF, VAL, W, contents, integer, is_on, value
from app.library.flowing.word.styles import ParagraphStyle, Styles, formatting

BULLET = "•"

_PLACE = re.compile(r"%([1-9])")
_LEVELS = range(9)
_LONGEST_PATTERN = 255
_IN_ENGLISH = ("ordinal", "cardinalText", "ordinalText")


@dataclass(frozen=True)
class _Level:
    start: int
    kind: str
    pattern: str
    """Such as "%1.%2)", or a bullet's sign."""
    restarts_after: int
    """An item whose level is less than this one starts the count again."""
    all_in_figures: bool
    style_id: str | None
    hidden: bool


@dataclass(frozen=True)
class _List:
    sequence: int
    """Lists that are made from one definition go on from each other."""
    levels: dict[int, _Level]
    restarted: frozenset[int]
    """The levels that start again when this list first reaches them."""


Lists = dict[int, _List]


def read_lists(root: Element | None, styles: Styles) -> Lists:
    if root is None:
        return {}
    definitions = {integer(e.get(f"{W}abstractNumId"), -1): e for e in root.iterfind(f"{W}abstractNum")}
    lists = {integer(e.get(f"{W}numId"), -1): e for e in root.iterfind(f"{W}num")}
    by_style = {value(definition, "styleLink"): n for n, definition in definitions.items()}
    levels = {n: _levels(definition, styles) for n, definition in definitions.items()}

    def sequence_of(list_id: int | None) -> int:
        return integer(value(lists.get(list_id or 0), "abstractNumId"), -1)

    def followed(sequence: int) -> int:
        """A definition may only name a list style, which has the real one."""
        if style_id := value(definitions.get(sequence), "numStyleLink"):
            return by_style.get(style_id, sequence_of(styles.paragraph(style_id).list_id))
        return sequence

    found = {}
    for list_id, element in lists.items():
        sequence, restarted = followed(sequence_of(list_id)), set()
        own = dict(levels.get(sequence, {}))
        for override in element.iterfind(f"{W}lvlOverride"):
            depth = integer(override.get(f"{W}ilvl"), 0)
            if depth in _LEVELS and (level := override.find(f"{W}lvl")) is not None:
                own[depth] = _level(level, depth, styles)
            if depth in own and (start := integer(value(override, "startOverride"))) is not None:
                own[depth] = replace(own[depth], start=start)
                restarted.add(depth)
        found[list_id] = _List(sequence, own, frozenset(restarted))
    return found


class Counter:
    """Word counts apart in the body, in text boxes and in notes."""

    def __init__(self, lists: Lists) -> None:
        self._lists = lists
        self._counts: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self._reached: set[tuple[int, int]] = set()

    def next_label(self, style: ParagraphStyle, place: Element | None) -> str:
        """Counts a paragraph, whose own `w:numPr` is `place`. Empty if it is in no list."""
        list_id = integer(value(place, "numId"), style.list_id or 0)
        if not list_id or (own := self._lists.get(list_id)) is None:
            return ""
        if (depth := integer(value(place, "ilvl"), style.list_level)) is None:
            depth = next((n for n, level in own.levels.items() if level.style_id in style.lineage), 0)
        if (level := own.levels.get(depth)) is None:
            return ""
        counts = self._count(list_id, depth)

        def written(place: re.Match[str]) -> str:
            shown = own.levels.get(n := int(place[1]) - 1)
            if shown is None or shown.kind in ("bullet", "none") or n > depth:
                return ""
            in_figures = level.all_in_figures and shown.kind != "decimalZero"
            return numeral(counts[n], "decimal" if in_figures else shown.kind)

        return "" if level.hidden else _PLACE.sub(written, level.pattern).strip()

    def _count(self, list_id: int, depth: int) -> dict[int, int]:
        own = self._lists[list_id]
        counts = self._counts[own.sequence]
        if depth in own.restarted and (list_id, depth) not in self._reached:
            self._reached.add((list_id, depth))
            counts.pop(depth, None)
        for n, level in own.levels.items():
            if n < depth:
                counts.setdefault(n, level.start)
            elif n == depth:
                counts[n] = counts.get(n, level.start - 1) + 1
            elif depth < level.restarts_after:
                counts.pop(n, None)
        return counts


def _levels(definition: Element, styles: Styles) -> dict[int, _Level]:
    depths = ((integer(level.get(f"{W}ilvl"), 0), level) for level in definition.iterfind(f"{W}lvl"))
    return {depth: _level(level, depth, styles) for depth, level in depths if depth in _LEVELS}


def _level(level: Element, depth: int, styles: Styles) -> _Level:
    settings = {name_of(setting): setting for setting in contents(level)}
    look = dict(formatting(settings.get("rPr")))
    kind = settings["numFmt"].get(VAL, "") if "numFmt" in settings else "decimal"
    pattern = settings["lvlText"].get(VAL, "")[:_LONGEST_PATTERN] if "lvlText" in settings else ""
    if kind == "bullet":
        sign = in_font(pattern, look.get("rFonts", "")).strip()
        pattern = sign if sign in ("", *TICK_BOXES) else BULLET
    elif kind == "custom":
        kind = settings["numFmt"].get(f"{W}format", "")
    elif kind in _IN_ENGLISH and not (value(level, "rPr", "lang") or styles.language).startswith("en"):
        kind = "decimal"
    return _Level(
        start=integer(value(level, "start"), 0),
        kind=kind,
        pattern=pattern,
        restarts_after=integer(value(level, "lvlRestart"), depth),
        all_in_figures=is_on(level, "isLgl"),
        style_id=value(level, "pStyle"),
        hidden=look.get("vanish", "0") not in OFF,
    )
