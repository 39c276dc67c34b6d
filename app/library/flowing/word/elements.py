"""The names and values of Word's XML, and the wrappers that may stand around any of its content."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import overload

from app.library.flowing.package import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = f"{W}val"
OFF = ("0", "false", "off")
ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"
WRAPPERS = frozenset(
    W + name
    for name in (
        *("sdt", "sdtContent", "customXml", "smartTag", "hyperlink", "dir", "bdo"),
        *("ins", "moveTo", "ruby", "rubyBase"),
    )
)
_UNDERSTOOD = (
    *("/wordprocessingShape", "/wordprocessingGroup", "/wordprocessingCanvas", "/wordprocessingDrawing"),
    *("/2010/wordml", "/2012/wordml", "/drawing/2010/main", "/chartex", "/wordprocessingInk", ":vml"),
)
_LENGTH = re.compile(r"(-?\d{1,9}(?:\.\d+)?)(pt)?")

Children = Callable[[Element], Iterable[Element]]


def contents(parent: Element, children: Children = iter) -> Iterator[Element]:
    """Its children, out of their wrappers. What is deleted or moved away stays in its own."""
    for child in children(parent):
        if (tag := child.tag) in WRAPPERS:
            yield from contents(child, children)
        elif tag == ALTERNATIVES:
            yield from contents(chosen(child), children)
        else:
            yield child


def chosen(alternatives: Element) -> Element:
    """The one branch to read, of several that say the same for programs of different ages."""
    for branch in alternatives:
        needs = (branch.nsmap.get(prefix, "") for prefix in branch.get("Requires", "").split())
        if all(need.endswith(_UNDERSTOOD) for need in needs):
            return branch
    return next(iter(alternatives), alternatives)


def value(parent: Element | None, *path: str) -> str | None:
    """Of the setting at that path. One that is there without a value is switched on."""
    for name in path:
        if parent is None:
            return None
        parent = next(parent.iterchildren(W + name), None)
    return None if parent is None else parent.get(VAL, "on")


def is_on(parent: Element | None, *path: str) -> bool:
    return value(parent, *path) not in (None, *OFF)


def length(written: str | None, per_point: int = 20) -> float:
    """In the setting's own unit, of which a point has `per_point`. Strict Open XML may write points."""
    found = _LENGTH.fullmatch(written or "")
    return float(found[1]) * (per_point if found[2] else 1) if found else 0


@overload
def integer(written: str | None, default: int) -> int: ...
@overload
def integer(written: str | None, default: int | None = None) -> int | None: ...
def integer(written: str | None, default: int | None = None) -> int | None:
    digits = (written or "").strip().removeprefix("-")
    return int(written) if written and digits.isdecimal() and len(digits) < 11 else default
