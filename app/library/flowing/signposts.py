"""Take out the links that only serve to get about a page: "¶", "[edit]", "↩" and their like."""

import re

from bs4 import BeautifulSoup, Tag

from app.library.flowing.elements import HEADINGS, names_of

_EDITS = re.compile(r"[?&;](?:ve)?(?:action|do)=edit")
_NAMED = re.compile(r"\b(?:(?:header|heading|hash|anchor|perma|self) ?link|anchor(?:js)?|edit)\b")
_EDIT_SECTION = re.compile(r"edit-?section|section-?edit|secedit")
_SIGNS = set("¶🔗⚓↩↑^#\ufe0e\ufe0f\u200b")
_NOTE_SIGNS = set("*†‡")
_OPENING, _CLOSING = "[(［【", "])］】"


def remove_signposts(soup: BeautifulSoup) -> None:
    for tag in soup.find_all(["a", "span", "div"]):
        if any(map(_EDIT_SECTION.search, tag.get_attribute_list("class"))) and not tag.find(list(HEADINGS)):
            tag.clear()
        elif tag.name == "a" and tag.has_attr("href") and _is_signpost(tag):
            _clear_with_brackets(tag)


def _is_signpost(link: Tag) -> bool:
    words, address = link.get_text().strip(), str(link["href"])
    if "#" in address and words and set(words) <= _SIGNS:
        return True
    heading = link.find_parent(list(HEADINGS))
    if heading is None:
        return "#" in address and _is_beside_a_heading(link) and _NAMED.search(names_of(link)) is not None
    before, _, after = heading.get_text().rpartition(words) if words else (heading.get_text(), "", "")
    if not _letters(before + after) or any(each.isdigit() or each in _NOTE_SIGNS for each in words):
        return False
    if not _letters(words):
        return "#" in address or _NAMED.search(names_of(link)) is not None
    if _letters(after):
        return False
    is_bracketed = (before.rstrip()[-1:] in ("[", "［") and bool(after.strip())) or words[0] in "[［"
    # An anchor is made from the heading's words, so a link that repeats it is the heading itself.
    is_own_title = _letters(words) in _letters(address.partition("#")[2])
    leads_here = address.partition("#")[2] in {heading.get("id"), link.get("id")}
    is_named = _NAMED.search(names_of(link)) is not None
    return is_bracketed or (not is_own_title and (leads_here or is_named or _is_edit_link(link)))


def _is_edit_link(link: Tag) -> bool:
    """A wiki's link to a page that is still to be written leads to its editor too."""
    return _EDITS.search(address := str(link["href"])) is not None and "redlink" not in address


def _is_beside_a_heading(link: Tag) -> bool:
    beside = (link.find_previous_sibling(), link.find_next_sibling())
    return any(tag and tag.name in HEADINGS for tag in beside)


def _clear_with_brackets(link: Tag) -> None:
    """The element stays, as a table of contents may lead to it."""
    link.clear()
    heading = link.find_parent(list(HEADINGS))
    texts = [text for text in heading.find_all(string=True) if text.strip()] if heading else []
    if re.search(rf"[{re.escape(_OPENING)}][\s|]*[{re.escape(_CLOSING)}]\s*$", "".join(texts)):
        for text in reversed(texts):
            start = max(map(text.rfind, _OPENING))
            text.replace_with(text[: max(start, 0)])
            if start >= 0:
                break


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
