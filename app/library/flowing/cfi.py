"""Find the places that EPUB's canonical fragment identifiers name, such as `epubcfi(/6/4!/4/6/1:30)`."""

import re
from collections.abc import Iterable

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString

_ASSERTION = re.compile(r"\[(?:\^.|[^\]])*\]")
_CFI = re.compile(r"epubcfi\(/\d+/(?P<item>\d+)(?:!(?P<steps>(?:/\d+)*)(?::(?P<offset>\d+))?)?.*")


def spine_place(anchor: str) -> int | None:
    """Which item of the spine it is in, from 0. None if the anchor is an ordinary one."""
    return int(found["item"]) // 2 - 1 if (found := _parsed(anchor)) else None


def plant(soup: BeautifulSoup, anchors: Iterable[str]) -> None:
    """Put an empty element at each place, with the anchor for its id."""
    places = [(anchor, _find(soup, found)) for anchor in anchors if (found := _parsed(anchor))]
    # The later first, so that cutting a text leaves the earlier offsets in it true.
    heads: dict[int, Tag | NavigableString] = {}
    for anchor, (node, offset) in sorted(places, key=lambda place: -place[1][1]):
        marker, current = soup.new_tag("span", id=anchor), heads.get(id(node), node)
        if isinstance(current, Tag):
            current.insert(0, marker) if current.name in ("html", "body") else current.insert_before(marker)
        else:
            heads[id(node)] = NavigableString(current[:offset])
            current.replace_with(heads[id(node)], marker, NavigableString(current[offset:]))


def _parsed(anchor: str) -> re.Match[str] | None:
    """A range counts as its start."""
    return _CFI.fullmatch(_ASSERTION.sub("", anchor).replace(",", "", 1))


def _find(soup: BeautifulSoup, cfi: re.Match[str]) -> tuple[Tag | NavigableString, int]:
    """An even step counts elements, and an odd one the runs of text between. It goes as far as it can."""
    steps = [int(step) for step in (cfi["steps"] or "").split("/")[2:]]
    node: Tag = soup.body or soup  # The first step is to the body.
    for step in steps:
        elements = 0
        for child in node.children:
            elements += isinstance(child, Tag)
            if isinstance(child, Tag) and step == 2 * elements:
                node = child
                break
            is_text = isinstance(child, NavigableString) and not isinstance(child, PreformattedString)
            if is_text and step == 2 * elements + 1:
                return child, int(cfi["offset"] or 0)  # type: ignore[return-value]
        else:
            break
    return node, 0
