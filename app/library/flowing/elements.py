"""What an HTML element means for the text: whether it is seen, raised, struck out or filled in."""

import re
from functools import lru_cache
from typing import TypeGuard

from bs4 import Tag
from bs4.element import NavigableString, PageElement, PreformattedString

from app.library.flowing.styles import Style, is_hidden

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "footer", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul", *HEADINGS),
    *("center", "fieldset", "form", "hgroup", "legend"),
}
_UNSEEN = {"head", "title", "script", "style", "template", "rt", "rp", "desc", "datalist"}
_UNDERSTOOD = ("http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML")
_NOTE = re.compile(r"(foot|end|rear)note")
_PAGE_NUMBERS = {"pagenum", "pageno", "x-ebookmaker-pageno"}
_EMBEDDED = {"iframe": "an embedded page", "video": "a video", "audio": "a recording"}
_EMBEDDED |= {"embed": "an embedded object", "object": "an embedded object", "canvas": "a drawing"}
_WORD_BREAK = re.compile(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])")
_NAMES_KEPT = 4096
_TICKED = {"true": "☒ ", "checked": "☒ ", "false": "☐ ", "unchecked": "☐ "}


def is_text(node: PageElement) -> TypeGuard[NavigableString]:
    return isinstance(node, NavigableString) and not isinstance(node, PreformattedString)


def names_of(tag: Tag, *, with_id: bool = True) -> str:
    """The words of its classes and its id: "main nav" for `mainNav` or `main-nav`."""
    return _words(" ".join([*tag.get_attribute_list("class"), str(tag.get("id", "")) * with_id]))


def letters(text: str) -> str:
    """What a heading has in common with an id that was made from it."""
    return "".join(filter(str.isalpha, text.lower()))


def unread_tag(what: str) -> Tag:
    return Tag(name="span", attrs={"data-unread": what})


def is_block(tag: Tag, style: Style) -> bool:
    """A floated letter is a drop cap, and stays in its word."""
    if tag.name in BLOCKS:
        return not (tag.name == "div" and style.get("display") == "inline")
    return style.get("display") == "block" and "float" not in style and tag.name not in ("img", "svg", "math")


def is_page_break(tag: Tag) -> bool:
    """As the standards mark one, or as Project Gutenberg does."""
    is_numbered = tag.name == "span" and not _PAGE_NUMBERS.isdisjoint(tag.get_attribute_list("class"))
    return is_numbered or "pagebreak" in _roles(tag)


def is_unseen(tag: Tag, style: Style) -> bool:
    """A note is hidden only until its mark is touched, and so counts as seen."""
    if (
        tag.name in _UNSEEN
        or _stands_in_for_mathml(tag)
        or (is_page_break(tag) and tag.name in ("span", "a"))
    ):
        return True
    return is_hidden(tag, style) and not _NOTE.search(_roles(tag))


def is_struck(tag: Tag, style: Style) -> bool:
    decoration = style.get("text-decoration-line", style.get("text-decoration", ""))
    return tag.name in ("del", "s", "strike") or "line-through" in decoration


def font_of(tag: Tag, style: Style) -> str:
    return str(tag.get("face", style.get("font-family", ""))).partition(",")[0].strip("\"' ").lower()


def script_of(tag: Tag, style: Style) -> str | None:
    """`note`, `super` or `sub`. A picture may be set high or low, and is no script for that."""
    link, raised = (
        (tag, tag.find("sup"))
        if tag.name == "a"
        else (tag.find("a"), tag)
        if tag.name == "sup"
        else (None, None)
    )
    is_raised_link = (
        link and raised and link.has_attr("href") and link.get_text().strip() in raised.get_text()
    )
    if is_raised_link or "noteref" in _roles(tag):
        return "note"
    kind = {"sup": "super", "sub": "sub"}.get(tag.name) or style.get("vertical-align")
    return kind if kind and tag.name not in BLOCKS and tag.get_text().strip() else None


def embedded_in(tag: Tag) -> str | None:
    """What it shows from elsewhere, unless it says that in words of its own, or is too small to be seen."""
    has_stand_in = tag.name in ("object", "canvas", "embed") and (tag.get_text().strip() or tag.find("img"))
    is_a_dot = {tag.get("width"), tag.get("height")} & {"0", "1"}
    return None if has_stand_in or is_a_dot else _EMBEDDED.get(tag.name)


def branch_of(switch: Tag) -> list[Tag]:
    """The first of an `epub:switch` that can be read, if any can."""
    branches = switch.find_all(True, recursive=False)
    return [each for each in branches if each.get("required-namespace", _UNDERSTOOD[0]) in _UNDERSTOOD][:1]


def box_of(tag: Tag) -> str:
    """The box that it is or begins with, as a form or one of the editors of ticked lists writes it."""
    if tag.name == "input":
        is_box = str(tag.get("type")).lower() in ("checkbox", "radio")
        return _TICKED["true" if tag.has_attr("checked") else "false"] if is_box else ""
    if tag.get("role") in ("checkbox", "radio"):
        state = tag.get("aria-checked")
    elif tag.name == "li":
        shared = tag.parent.get("data-checked") if tag.parent else None
        state = tag.get("data-checked") or tag.get("data-list") or shared
    else:
        classes = tag.get_attribute_list("class")
        state = "true" if "checkbox-on" in classes else "false" if "checkbox-off" in classes else None
    return _TICKED[str(state)] if state in _TICKED and not tag.find("input") else ""


def filled_in(field: Tag) -> str:
    if field.name == "select":
        return chosen.get_text() if (chosen := field.find("option", selected=True)) else ""
    match str(field.get("type", "text")).lower():
        case "checkbox" | "radio" | "hidden" | "password" | "submit" | "button" | "reset":
            return ""
    return str(field.get("value", ""))


def number_of(tag: Tag, name: str, default: int) -> int:
    value = str(tag.get(name, "")).strip()[:9]
    return int(value) if value.isdecimal() else default


@lru_cache(maxsize=_NAMES_KEPT)
def _words(names: str) -> str:
    return _WORD_BREAK.sub(" ", names).strip().lower()


def _roles(tag: Tag) -> str:
    return f"{tag.get('epub:type')} {tag.get('role')}"


def _stands_in_for_mathml(tag: Tag) -> bool:
    """KaTeX and MathJax draw a formula in pieces, beside the MathML that says what it is."""
    beside = tag.parent if tag.get("aria-hidden") == "true" and tag.name != "img" else None
    return beside is not None and beside.find("math") is not None and tag.find("math") is None
