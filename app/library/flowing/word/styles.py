"""What a paragraph's and a run's styles mean for the text. Each style is worked out once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

from app.library.flowing.package import Element
from app.library.flowing.word.backdrops import GROUNDS, WHITES, is_shaded, sets_off
from app.library.flowing.word.elements import OFF, VAL, W, integer, length, value

Formatting = tuple[tuple[str, str], ...]
"""The run properties that bear on the text, as names and values. The last of a name holds."""

SHADED: Formatting = (("ground", "on"),)
"""Of words that stand on something other than bare paper."""

_NAMES = ("rStyle", "rFonts", "b", "i", "vanish", "strike", "dstrike", "vertAlign", "position", "sz", "color")
_PROPERTIES: dict[object, str] = {W + name: name for name in _NAMES}
_PROPERTIES |= dict.fromkeys(GROUNDS, "ground")
_SCRIPTS = {"superscript": "sup", "subscript": "sub"}
# Word writes its own styles' names in English whatever its language. Other programs translate them.
_HEADING = re.compile(
    r"(?:heading|[üu]?berschrift|titre|t[ií]?tulo|titolo|kop|rubrik|overskrift|otsikko|nadpis|nag[łl]?ó?wek"
    r"|заголовок|标题|標題|見出し|제목) ?([1-9])",
    re.IGNORECASE,
)
# A teacher's own style often has such a name, and no level.
_NAMED_FOR_A_HEADING = re.compile(
    r"(?:(?:chapter|lesson|unit|(?P<lesser>section|topic))[ _-]?(?:heading|title)"
    r"|(?:my|custom|main|(?P<sub>sub))[ _-]?heading)[ _-]?(?P<level>[1-9])?",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"(?:source |html )?code(?: block)?|.*preformatted.*|verbatim char|source text", re.IGNORECASE
)
_BODY_LEVEL = 9
_USUAL_SIZE = 20
_DEEPEST_STYLE = 50


class Look(NamedTuple):
    struck: bool = False
    script: str = ""
    """`sup` or `sub`."""
    rise: float = 0
    """Above the line, in half-points like the size."""
    size: float = 0
    bold: bool = False
    italic: bool = False
    code: bool = False
    hidden: bool = False
    white: bool = False
    """And not shaded."""
    font: str = ""


@dataclass(frozen=True)
class ParagraphStyle:
    lineage: tuple[str, ...]
    """Its id, and those of the styles that it is based on."""
    heading: int | None
    list_id: int | None
    list_level: int | None
    is_code: bool
    is_drop_cap: bool


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(f"{W}style")
        self._styles = {style.get(f"{W}styleId", ""): style for style in styles}
        usual = (
            style.get(f"{W}styleId", "")
            for style in styles
            if style.get(f"{W}type", "paragraph") == "paragraph" and style.get(f"{W}default", "0") not in OFF
        )
        self._usual = next(usual, "")
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._defaults = dict(formatting(defaults))
        self.language = value(self._styles.get(self._usual), "rPr", "lang") or value(defaults, "lang") or "en"
        self._listed: dict[str, int] = {}
        self.paragraph = cache(self._paragraph)
        self.table = cache(self._table)
        self.look = cache(self._look)

    def list_as_headings(self, levels: dict[str, int]) -> None:
        """A table of contents may name styles that have no level of their own."""
        self._listed |= {name.casefold(): level for name, level in levels.items()}
        self.paragraph.cache_clear()

    def _paragraph(self, style_id: str | None) -> ParagraphStyle:
        lineage = self._lineage(style_id) or self._lineage(self._usual)
        settings = [found for each in lineage if (found := self._styles[each].find(f"{W}pPr")) is not None]

        def inherited(*path: str) -> int | None:
            return integer(next(filter(None, (value(each, *path) for each in settings)), None))

        return ParagraphStyle(
            lineage,
            heading=self._heading(self._lineage(style_id) or (style_id or "",)),
            list_id=inherited("numPr", "numId"),
            list_level=inherited("numPr", "ilvl"),
            is_code=self._is_code(lineage),
            is_drop_cap=any(is_drop_cap(each.find(f"{W}framePr")) for each in settings),
        )

    def _heading(self, lineage: tuple[str, ...]) -> int | None:
        for style_id in lineage:
            name = self._name(style_id)
            if built_in := _HEADING.fullmatch(name):
                return int(built_in[1])
            if (level := value(self._styles.get(style_id), "pPr", "outlineLvl")) is not None:
                return heading_level(level) or self._listed.get(name.casefold())
            if name.casefold() in self._listed:
                return self._listed[name.casefold()]
        return next(filter(None, (_level_by_name(self._name(each)) for each in lineage)), None)

    def _table(self, style_id: str | None, regions: tuple[str, ...]) -> Formatting:
        """Of a cell in those regions of its table, such as `firstRow`."""
        styles = [self._styles[each] for each in reversed(self._lineage(style_id))]
        special = (
            part
            for region in regions
            for style in styles
            for part in style.iterfind(f"{W}tblStylePr")
            if part.get(f"{W}type") == region
        )
        return _gathered([*styles, *special])

    def _look(self, around: Formatting, paragraph: tuple[str, ...], run: Formatting) -> Look:
        """`around` is from its table's style and any shading, and `paragraph` is its style's lineage."""
        direct = dict(run)
        character = self._lineage(direct.get("rStyle"))
        styles = [dict(around), self._inherited(paragraph), self._inherited(character)]
        latest = {**self._defaults, **styles[0], **styles[1], **styles[2], **direct}

        def toggled(name: str) -> bool:
            """Each kind of style reverses the default, so that two of them cancel."""
            if name in direct:
                return direct[name] not in OFF
            default = self._defaults.get(name, "0") not in OFF
            reversals = sum((style[name] not in OFF) != default for style in styles if name in style)
            return default != bool(reversals % 2)

        # Words are stressed by differing from their paragraph, so its own weight and slant do not count.
        stress = styles[2] | direct
        return Look(
            struck=toggled("strike") or latest.get("dstrike", "0") not in OFF,
            script=_SCRIPTS.get(latest.get("vertAlign", ""), ""),
            rise=length(latest.get("position"), per_point=2),
            size=length(latest.get("sz"), per_point=2) or _USUAL_SIZE,
            bold=stress.get("b", "0") not in OFF,
            italic=stress.get("i", "0") not in OFF,
            code=self._is_code(character),
            hidden=toggled("vanish"),
            white=latest.get("color") in WHITES and "ground" not in latest,
            font=latest.get("rFonts", ""),
        )

    def _inherited(self, lineage: tuple[str, ...]) -> dict[str, str]:
        return dict(_gathered(self._styles[each] for each in reversed(lineage)))

    def _lineage(self, style_id: str | None) -> tuple[str, ...]:
        lineage: list[str] = []
        while style_id in self._styles and style_id not in lineage and len(lineage) < _DEEPEST_STYLE:
            lineage.append(style_id)
            style_id = value(self._styles[style_id], "basedOn")
        return tuple(lineage)

    def _name(self, style_id: str) -> str:
        """Without the aliases that may follow it."""
        return (value(self._styles.get(style_id), "name") or style_id).partition(",")[0].strip()

    def _is_code(self, lineage: tuple[str, ...]) -> bool:
        return any(_CODE.fullmatch(self._name(each)) for each in lineage)


def formatting(properties: Element | None) -> Formatting:
    """Of a `w:rPr`."""
    found: list[tuple[str, str]] = []
    for setting in () if properties is None else properties:
        if (name := _PROPERTIES.get(setting.tag)) is None:
            continue
        if name == "ground":
            found += SHADED * sets_off(setting)
        elif name != "rFonts":
            found.append((name, setting.get(VAL, "on")))
        elif font := setting.get(f"{W}asciiTheme") or setting.get(f"{W}ascii") or setting.get(f"{W}hAnsi"):
            found.append((name, font))
    return tuple(found)


def heading_level(outline_level: str) -> int | None:
    level = integer(outline_level, _BODY_LEVEL)
    return level + 1 if 0 <= level < _BODY_LEVEL else None


def is_drop_cap(frame: Element | None) -> bool:
    return frame is not None and frame.get(f"{W}dropCap", "none") != "none"


def _level_by_name(name: str) -> int | None:
    if not (named := _NAMED_FOR_A_HEADING.fullmatch(name)):
        return None
    return int(named["level"] or (2 if named["lesser"] or named["sub"] else 1))


def _gathered(styles: Iterable[Element]) -> Formatting:
    own = (formatting(style.find(f"{W}rPr")) + SHADED * is_shaded(style) for style in styles)
    return tuple(chain.from_iterable(own))
