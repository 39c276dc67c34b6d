"""Write into a page what its style sheets add: the numbers of counters, and labels such as "Note:"."""

from collections import defaultdict
from typing import Any

import tinycss2
from bs4 import BeautifulSoup, Tag

from app.library.flowing.elements import BLOCKS, number_of
from app.library.flowing.lists import numeral
from app.library.flowing.styles import Style, Styles, is_hidden, is_removed

_TICKS = set("✓✔✗✘☐☑☒")
_ITEM = "list-item"


def write_generated_content(soup: BeautifulSoup, styles: Styles) -> None:
    if styles.generates_content:
        _Counters(styles).visit(soup, set())


class _Counters:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._values: defaultdict[str, list[int]] = defaultdict(list)
        """Of each counter, from the outermost of that name to the innermost."""

    def visit(self, tag: Tag, among_siblings: set[str]) -> None:
        """A counter lasts until the parent of the element that began it ends. `among_siblings` have begun."""
        style = self._styles.of(tag)
        if is_removed(tag, style):
            return
        self._count(_of_lists(tag), among_siblings)
        self._count(style, among_siblings)
        within: set[str] = set()
        marker, before = (self._content(tag, part, within) for part in ("marker", "before"))
        for child in tag.find_all(True, recursive=False):
            self.visit(child, within)
        after = self._content(tag, "after", within)
        for name in within:
            self._values[name].pop()
        if says_something(after):
            tag.append(after)
        if tag.name == "li" and says_something(marker or before):
            tag["data-marker"] = f"{marker or before} "
        elif tag.name == "li" and (marker or before).strip():
            tag["data-bullet"] = ""
        elif says_something(before):
            _first_line(tag).insert(0, before + " " * (tag.name in BLOCKS))

    def _count(self, style: Style, among_siblings: set[str]) -> None:
        for change, default in (("reset", 0), ("increment", 1), ("set", 0)):
            for name, number in _changes(style.get(f"counter-{change}", ""), default).items():
                values = self._values[name]
                if not values or (change == "reset" and name not in among_siblings):
                    values.append(0)
                    among_siblings.add(name)
                values[-1] = number + values[-1] * (change == "increment")

    def _content(self, tag: Tag, part: str, among_siblings: set[str]) -> str:
        style = self._styles.of(tag, part)
        if "content" not in style or is_hidden(Tag(name="span"), style):
            return ""
        self._count(style, among_siblings)
        written = ""
        for token in tinycss2.parse_component_value_list(style["content"]):
            if token == "/":  # What follows is for a screen reader.
                break
            if token.type == "string":
                written += token.value
            elif token.type == "function":
                written += self._called(token, tag, part)
        return written

    def _called(self, function: Any, tag: Tag, part: str) -> str:
        arguments = [each.value for each in function.arguments if each.type in ("ident", "string")]
        match function.lower_name, arguments:
            case "counter", [name, *kind]:
                return numeral((self._values[name.lower()] or [0])[-1], "".join(kind))
            case "counters", [name, between, *kind]:
                return str(between).join(numeral(n, "".join(kind)) for n in self._values[name.lower()] or [0])
            case "attr", [name] if tag.name == "li" and part != "after":  # Elsewhere it is a tooltip.
                return str(tag.get(name, ""))
        return ""


def _of_lists(tag: Tag) -> Style:
    """What a browser's own style sheet says."""
    if tag.name in ("ol", "ul"):
        return {"counter-reset": f"{_ITEM} {number_of(tag, 'start', 1) - 1}"}
    if tag.name == "li" and tag.has_attr("value"):
        return {"counter-set": f"{_ITEM} {number_of(tag, 'value', 1)}"}
    return {"counter-increment": _ITEM} if tag.name == "li" else {}


def _changes(value: str, default: int) -> dict[str, int]:
    """From a value such as "chapter section 2"."""
    changes: dict[str, int] = {}
    name = ""
    for token in tinycss2.parse_component_value_list(value) if value else ():
        if token.type == "ident" and token.value != "none":
            changes[name := token.value] = default
        elif token.type == "number" and token.is_integer and name:
            changes[name] = token.int_value
    return changes


def says_something(content: str) -> bool:
    """Most generated content is ornament, or a letter that an icon font draws as a picture."""
    return any(each.isalnum() or each in _TICKS for each in content)


def _first_line(tag: Tag) -> Tag:
    first = next((child for child in tag.children if child.get_text().strip()), None)
    return _first_line(first) if isinstance(first, Tag) and first.name in BLOCKS else tag
