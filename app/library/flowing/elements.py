"""What an HTML element means for the text: whether it is seen, raised, struck out or filled in."""

import re

from bs4 import Tag

from app.library.flowing.styles import Style, is_hidden

HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl", "dt"),
    *("figcaption", "figure", "footer", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section"),
    *("summary", "table", "td", "th", "tr", "ul", *HEADINGS),
}
_UNSEEN = {"head", "title", "script", "style", "template", "rt", "rp", "desc", "datalist"}
_UNDERSTOOD = ("http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML")
_NOTE = re.compile(r"(foot|end|rear)note")


def is_page_break(tag: Tag) -> bool:
    return "pagebreak" in _roles(tag)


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
    return str(tag.get("face", style.get("font-family", ""))).partition(",")[0]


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


def branch_of(switch: Tag) -> list[Tag]:
    """The first of an `epub:switch` that can be read, if any can."""
    branches = switch.find_all(True, recursive=False)
    return [each for each in branches if each.get("required-namespace", _UNDERSTOOD[0]) in _UNDERSTOOD][:1]


def filled_in(field: Tag) -> str:
    if field.name == "select":
        return chosen.get_text() if (chosen := field.find("option", selected=True)) else ""
    match str(field.get("type", "text")).lower():
        case "checkbox" | "radio":
            return "☒ " if field.has_attr("checked") else "☐ "
        case "hidden" | "password" | "submit" | "button" | "reset":
            return ""
    return str(field.get("value", ""))


def number_of(tag: Tag, name: str, default: int) -> int:
    value = str(tag.get(name, "")).strip()[:9]
    return int(value) if value.isdecimal() else default


def _roles(tag: Tag) -> str:
    return f"{tag.get('epub:type')} {tag.get('role')}"


def _stands_in_for_mathml(tag: Tag) -> bool:
    """KaTeX and MathJax draw a formula in pieces, beside the MathML that says what it is."""
    beside = tag.parent if tag.get("aria-hidden") == "true" and tag.name != "img" else None
    return beside is not None and beside.find("math") is not None and tag.find("math") is None
