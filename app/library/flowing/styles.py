"""The few CSS properties that change what a page says: what is hidden, struck out, raised or lettered."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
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
    "font-family": ("symbol",),
}
_INLINE = 1000  # outranks any selector
_SHEETS_KEPT = 16
_ALWAYS = {"screen", "all"}

Style = dict[str, str]
_Declaration = tuple[bool, str, str]
"""Whether it is important, its property and its value."""
_Rule = tuple[list[Any], list[_Declaration]]
_Rank = tuple[bool, int, int, int]


class Styles:
    def __init__(self, soup: BeautifulSoup, sheets: Iterable[str]) -> None:
        """`sheets` are those that it links to."""
        self._matched: defaultdict[int, list[tuple[_Rank, str, str]]] = defaultdict(list)
        classes = {name for tag in soup.find_all(class_=True) for name in tag.get_attribute_list("class")}
        for sheet in [*sheets, *(style.get_text() for style in soup.find_all("style"))]:
            for selector, declarations in _rules_of(sheet):
                # Most of a book's rules are for other chapters, and matching one is slow.
                if not _classes_in(selector) <= classes:
                    continue
                with suppress(SelectorSyntaxError, NotImplementedError):
                    for tag in soup.select(tinycss2.serialize(selector)):
                        self._matched[id(tag)] += [
                            ((important, *_specificity(selector)), name, value)
                            for important, name, value in declarations
                        ]

    def of(self, tag: Tag) -> Style:
        """Its own, without what it inherits."""
        inline = _declarations(str(tag["style"])) if tag.has_attr("style") else []
        own = [((important, _INLINE, 0, 0), name, value) for important, name, value in inline]
        ranked = self._matched.get(id(tag), []) + own
        return {name: value for _, name, value in sorted(ranked, key=lambda each: each[0])}


def is_removed(tag: Tag, style: Style) -> bool:
    """Hidden so that it leaves no gap."""
    return style.get("display", "none" if tag.has_attr("hidden") else "") == "none"


def is_hidden(tag: Tag, style: Style) -> bool:
    if is_removed(tag, style):
        return True
    # A size of nothing is also how the gaps between a row of boxes are closed.
    is_sizeless = style.get("font-size", "").rstrip("ptxem%") == "0" and not tag.find(True)
    return is_sizeless or style.get("opacity") == "0" or style.get("visibility") in ("hidden", "collapse")


@lru_cache(maxsize=_SHEETS_KEPT)
def _rules_of(sheet: str) -> list[_Rule]:
    return list(_rules(tinycss2.parse_stylesheet(sheet, True, True)))


def _classes_in(selector: list[Any]) -> set[str]:
    return {name.value for dot, name in pairwise(selector) if dot == "." and name.type == "ident"}


def _rules(rules: list[Any]) -> Iterator[_Rule]:
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            if _ALWAYS & {query.strip() for query in tinycss2.serialize(rule.prelude).lower().split(",")}:
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True))
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            commas = [n for n, token in enumerate(rule.prelude) if token == ","]
            for start, end in zip([-1, *commas], [*commas, None], strict=True):
                yield rule.prelude[start + 1 : end], declarations


def _declarations(block: str | list[Any]) -> list[_Declaration]:
    found = [
        (each.important, each.lower_name, tinycss2.serialize(each.value).strip().lower())
        for each in tinycss2.parse_blocks_contents(block, True, True)
        if each.type == "declaration" and each.lower_name in _TELLING
    ]
    return [
        (important, name, value)
        for important, name, value in found
        if any(word in value for word in _TELLING[name])
        and (name != "font-size" or not value.strip("0ptxem%"))
    ]


def _specificity(selector: list[Any]) -> tuple[int, int, int]:
    kinds = [token.value if token.type == "literal" else token.type for token in selector]
    classes = kinds.count(".") + kinds.count(":")
    return kinds.count("hash"), classes + kinds.count("[] block"), kinds.count("ident") - classes
