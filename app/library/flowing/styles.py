"""The few CSS properties that change what a page says: what is hidden, struck out, raised or counted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import Any

import tinycss2
from bs4 import BeautifulSoup, Tag
from soupsieve import SelectorSyntaxError

# Each property that matters, with the words in its value that do. Any value of `display` may undo a `none`.
_TELLING = {
    "display": ("",),
    "visibility": ("",),
    "opacity": ("",),
    "font-size": ("",),
    "text-decoration": ("",),
    "text-decoration-line": ("",),
    "vertical-align": ("super", "sub"),
    "list-style": ("",),
    "list-style-type": ("",),
    "font-family": ("symbol", "dings", "courier"),
    "float": ("left", "right"),
    "min-width": ("",),
    "animation": ("",),
    "animation-name": ("",),
    "transition": ("opacity", "all"),
    "transition-property": ("opacity", "all"),
    "content": ("",),
    "counter-reset": ("",),
    "counter-increment": ("",),
    "counter-set": ("",),
}
_WITH_STRINGS = ("content", "list-style", "list-style-type")
_FADING = {"animation", "animation-name", "transition", "transition-property"}
_PARTS = ("before", "after", "marker")
_SHOWN = {"display": "revert", "visibility": "visible", "opacity": "1", "font-size": "1em"}
_INLINE = 1000  # outranks any selector
_SHEETS_KEPT, _INLINE_STYLES_KEPT = 16, 1024
_ALWAYS = {"", "screen", "only screen", "all"}
_WIDTH = re.compile(r"\( *(?:(min|max)-width *:|width *([<>])=?) *(\d*\.?\d+)(px|r?em) *\)")
_SCREEN_PIXELS, _PIXELS_IN_AN_EM = 1280, 16

Style = dict[str, str]
_Declaration = tuple[bool, str, str]
"""Whether it is important, its property and its value."""
_Rule = tuple[list[Any], str, list[_Declaration]]
"""A selector, the part of the element that it is for, such as "before", and what it declares."""
_Rank = tuple[bool, int, int, int]


class Styles:
    def __init__(self, soup: BeautifulSoup, sheets: Iterable[str] = ()) -> None:
        """`sheets` are those that it links to."""
        self._matched: defaultdict[tuple[int, str], list[tuple[_Rank, str, str]]] = defaultdict(list)
        self._shown: set[int] = set()
        # They are known by their ids, which a new element could take over from one that was removed.
        self._tags = soup.find_all(True)
        named: defaultdict[str, list[Tag]] = defaultdict(list)
        for tag in self._tags:
            classes = {f".{name}" for name in tag.get_attribute_list("class")}
            for name in (tag.name, f"#{tag.get('id', '')}", *classes):
                named[name].append(tag)
        own = (tag.get_text() for tag in named["style"] if _is_for_screens(str(tag.get("media", ""))))
        self.generates_content = False
        for sheet in [*sheets, *own]:
            for selector, part, declarations in _rules_of(sheet):
                # Most of a book's rules are for other chapters, and matching one is slow.
                if not all(name in named for name in _names_in(selector)):
                    continue
                candidates = min((named[name] for name in _subject(selector)), key=len, default=self._tags)
                ranked = [
                    ((first, *_specificity(selector)), name, value) for first, name, value in declarations
                ]
                with suppress(SelectorSyntaxError, NotImplementedError):
                    for tag in filter(soup.css.compile(tinycss2.serialize(selector)).match, candidates):
                        self.generates_content |= bool(part)
                        self._matched[id(tag), part] += ranked

    def of(self, tag: Tag, part: str = "") -> Style:
        """Its own, without what it inherits. `part` is "before", "after" or "marker"."""
        inline = _inline(str(tag["style"])) if tag.has_attr("style") and not part else []
        own = [((important, _INLINE, 0, 0), name, value) for important, name, value in inline]
        ranked = self._matched.get((id(tag), part), []) + own
        style = {name: value for _, name, value in sorted(ranked, key=lambda each: each[0])}
        return style | _SHOWN if id(tag) in self._shown and not part else style

    def show(self, tag: Tag) -> None:
        """Whatever hides it."""
        self._shown.add(id(tag))


def is_removed(tag: Tag, style: Style) -> bool:
    """Hidden so that it leaves no gap."""
    is_shut = tag.has_attr("hidden") or (tag.name == "dialog" and not tag.has_attr("open"))
    return style.get("display", "none" if is_shut else "") == "none"


def is_hidden(tag: Tag, style: Style) -> bool:
    if is_removed(tag, style):
        return True
    # A size of nothing is also how the gaps between a row of boxes are closed.
    is_sizeless = style.get("font-size", "").rstrip("ptxem%") == "0" and not tag.find(True)
    is_clear = style.get("opacity") == "0" and _FADING.isdisjoint(style)  # else it is about to fade in
    return is_sizeless or is_clear or style.get("visibility") in ("hidden", "collapse")


@lru_cache(maxsize=_SHEETS_KEPT)
def _rules_of(sheet: str) -> list[_Rule]:
    return list(_rules(tinycss2.parse_stylesheet(sheet, True, True)))


def _names_in(selector: list[Any]) -> set[str]:
    classes = {f".{name.value}" for dot, name in pairwise(selector) if dot == "." and name.type == "ident"}
    return classes | {f"#{token.value}" for token in selector if token.type == "hash"}


def _subject(selector: list[Any]) -> set[str]:
    """The classes, the id and the element's name that its last step asks for."""
    step = list(
        takewhile(_is_no_combinator, dropwhile(lambda token: token.type == "whitespace", selector[::-1]))
    )
    step.reverse()
    is_named = step and step[0].type == "ident" and step[1:2] != ["|"]
    return _names_in(step) | ({step[0].lower_value} if is_named else set())


def _is_no_combinator(token: Any) -> bool:
    return token.type != "whitespace" and token not in (">", "+", "~")


def _is_for_screens(media: str) -> bool:
    """For that of a desktop computer."""
    return any(all(map(_holds, query.split(" and "))) for query in media.lower().split(","))


def _holds(condition: str) -> bool:
    if not (width := _WIDTH.fullmatch(condition.strip())):
        return condition.strip() in _ALWAYS
    pixels = float(width[3]) * (1 if width[4] == "px" else _PIXELS_IN_AN_EM)
    return pixels <= _SCREEN_PIXELS if width[1] == "min" or width[2] == ">" else pixels >= _SCREEN_PIXELS


def _applies(keyword: str, condition: str) -> bool:
    """Of a block of rules. A browser of today supports what a page asks about."""
    if keyword == "media":
        return _is_for_screens(condition)
    return keyword == "layer" or (keyword == "supports" and "not " not in condition)


def _rules(rules: list[Any]) -> Iterator[_Rule]:
    for rule in rules:
        if rule.type == "at-rule" and rule.content:
            if _applies(rule.lower_at_keyword, tinycss2.serialize(rule.prelude)):
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True))
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            commas = [n for n, token in enumerate(rule.prelude) if token == ","]
            for start, end in zip([-1, *commas], [*commas, None], strict=True):
                yield *_with_part(rule.prelude[start + 1 : end]), declarations


def _with_part(selector: list[Any]) -> tuple[list[Any], str]:
    for n, (colon, name) in enumerate(pairwise(selector)):
        if colon == ":" and name.type == "ident" and name.lower_value in _PARTS:
            return selector[: n - (n > 0 and selector[n - 1] == ":")], name.lower_value
    return selector, ""


@lru_cache(maxsize=_INLINE_STYLES_KEPT)
def _inline(style: str) -> list[_Declaration]:
    return _declarations(style)


def _declarations(block: str | list[Any]) -> list[_Declaration]:
    found = [
        (each.important, each.lower_name, tinycss2.serialize(each.value).strip())
        for each in tinycss2.parse_blocks_contents(block, True, True)
        if each.type == "declaration" and each.lower_name in _TELLING
    ]
    return [
        (important, name, value if name in _WITH_STRINGS else value.lower())
        for important, name, value in found
        if any(word in value.lower() for word in _TELLING[name])
        and (name != "font-size" or not value.lower().strip("0ptxem%"))
    ]


def _specificity(selector: list[Any]) -> tuple[int, int, int]:
    kinds = [token.value if token.type == "literal" else token.type for token in selector]
    classes = kinds.count(".") + kinds.count(":")
    return kinds.count("hash"), classes + kinds.count("[] block"), kinds.count("ident") - classes
