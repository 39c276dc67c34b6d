"""What a browser draws before each item of an HTML list."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import tinycss2
from bs4 import Tag
from bs4.element import PageElement

from app.library.dingbats import TICK_BOXES
from app.library.flowing import elements
from app.library.flowing.counters import says_something
from app.library.flowing.lists import numeral
from app.library.flowing.styles import Style, Styles

_BULLET = "• "
_BULLETS = ("disc", "circle", "square")
_NOT_A_KIND = {"inside", "outside", "inherit", "initial", "unset", "revert"}


class _Typed(NamedTuple):
    """A marker that a style gives as a string, in place of a kind of list."""

    text: str


def marked(items: Tag, styles: Styles) -> Iterator[tuple[PageElement, str]]:
    """Each child of an `ol` or a `ul`, with its marker if it is an item."""
    step = -1 if items.has_attr("reversed") else 1
    number = elements.number_of(items, "start", len(items.find_all("li", recursive=False)) if step < 0 else 1)
    shared = _kind(items, styles.of(items)) or ("decimal" if items.name == "ol" else _BULLETS[0])
    for item in items.children:
        if (
            isinstance(item, Tag)
            and item.name == "li"
            and not elements.is_unseen(item, own := styles.of(item))
        ):
            number = elements.number_of(item, "value", number)
            yield item, _marker(item, _kind(item, own) or shared, number)
            number += step
        else:
            yield item, ""


def _kind(tag: Tag, style: Style) -> str | _Typed:
    """In `list-style`, "none" beside a kind says only that there is no picture."""
    value = style.get("list-style-type") or style.get("list-style", "")
    tokens = tinycss2.parse_component_value_list(value) if value else []
    if typed := next((token for token in tokens if token.type == "string"), None):
        return _Typed(typed.value)
    said = [token.lower_value for token in tokens if token.type == "ident"]
    said = [word for word in said if word not in _NOT_A_KIND]
    return next((word for word in said if word != "none"), "none" if said else str(tag.get("type", "")))


def _marker(item: Tag, kind: str | _Typed, number: int) -> str:
    """A box stands in place of a bullet."""
    if item.has_attr("data-marker"):
        return str(item["data-marker"]).strip() + " "
    if isinstance(kind, _Typed):
        return f"{kind.text.strip()} " if says_something(kind.text) else _BULLET * bool(kind.text.strip())
    # The Quill editor writes every list as an `ol`, and says of each item what it is.
    is_counted = kind.lower() not in (*_BULLETS, "none")
    if item.get("data-list", "ordered" if is_counted else "") == "ordered":
        return f"{numeral(number, kind)}. "
    is_bare = kind == "none" and not item.has_attr("data-bullet")
    return "" if is_bare or _starts_with_a_box(item) else _BULLET


def _starts_with_a_box(item: Tag) -> bool:
    for node in chain([item], item.descendants):
        if isinstance(node, Tag) and elements.box_of(node):
            return True
        if elements.is_text(node) and node.strip():
            return node.lstrip()[0] in TICK_BOXES
    return False
