"""Take out the links that only serve to get about a page: "¶", "[edit]", "↩" and their like."""

import re

from bs4 import BeautifulSoup, Tag

from app.library.flowing.elements import HEADINGS, letters, names_of
from app.library.flowing.manuscript import Paragraph

_EDITS = re.compile(r"[?&;](?:ve)?(?:action|do)=edit")
_NAMED = re.compile(r"\b(?:(?:header|heading|hash|anchor|perma|self) ?link|anchor(?:js)?|edit)\b")
_EDIT_SECTION = re.compile(r"edit-?section|section-?edit|secedit")
_LEFT_BEHIND = re.compile(r" ?(?:[¶🔗]|\[ ?edit(?: source| ?\| ?edit source)? ?\])$", re.IGNORECASE)
_SKIPS = re.compile(r"\b(?:skip|jump) ?(?:link|to|nav)")
_SIGNS = set("¶🔗⚓↩↑^#\ufe0e\ufe0f\u200b")
_NOTE_SIGNS = set("*†‡")
_OPENING, _CLOSING = "[(［【", "])］】"


def remove_signposts(soup: BeautifulSoup) -> None:
    """Their elements stay, as a table of contents may lead to them."""
    for tag in soup.find_all(True):
        if tag.name in HEADINGS:
            for link in tag.find_all("a", href=True):
                if _is_no_part_of(tag, link):
                    link.clear()
                    _drop_empty_brackets(tag)
        elif _is_signpost(tag):
            tag.clear()


def without_signpost(heading: Paragraph) -> Paragraph:
    """One that was pasted from a web page into another file keeps their words, if not their links."""
    if not (left := _LEFT_BEHIND.search(heading.text, 1)):
        return heading
    marks = (mark.within(0, left.start(), 0) for mark in heading.marks)
    return Paragraph(heading.text[: left.start()], tuple(filter(None, marks)))


def _is_signpost(tag: Tag) -> bool:
    if any(map(_EDIT_SECTION.search, tag.get_attribute_list("class"))):
        return not tag.find(list(HEADINGS))
    if tag.name != "a" or "#" not in str(tag.get("href", "")) or not (words := tag.get_text().strip()):
        return False
    if set(words) <= _SIGNS or _SKIPS.search(names_of(tag)):
        return True
    return _NAMED.search(names_of(tag)) is not None and _is_beside_a_heading(tag)


def _is_no_part_of(heading: Tag, link: Tag) -> bool:
    words, address = link.get_text().strip(), str(link["href"])
    before, _, after = heading.get_text().rpartition(words) if words else (heading.get_text(), "", "")
    if not letters(before + after) or any(each.isdigit() or each in _NOTE_SIGNS for each in words):
        return False
    if not letters(words):
        return "#" in address or _NAMED.search(names_of(link)) is not None
    if letters(after):
        return False
    is_bracketed = (before.rstrip()[-1:] in ("[", "［") and bool(after.strip())) or words[0] in "[［"
    # An anchor is made from the heading's words, so a link that repeats it is the heading itself.
    is_own_title = letters(words) in letters(address.partition("#")[2])
    leads_here = address.partition("#")[2] in {heading.get("id"), link.get("id")}
    is_named = _NAMED.search(names_of(link)) is not None
    return is_bracketed or (not is_own_title and (leads_here or is_named or _is_edit_link(link)))


def _is_edit_link(link: Tag) -> bool:
    """A wiki's link to a page that is still to be written leads to its editor too."""
    return _EDITS.search(address := str(link["href"])) is not None and "redlink" not in address


def _is_beside_a_heading(link: Tag) -> bool:
    beside = (link.find_previous_sibling(), link.find_next_sibling())
    return any(tag and tag.name in HEADINGS for tag in beside)


def _drop_empty_brackets(heading: Tag) -> None:
    texts = [text for text in heading.find_all(string=True) if text.strip()]
    if re.search(rf"[{re.escape(_OPENING)}][\s|]*[{re.escape(_CLOSING)}]\s*$", "".join(texts)):
        for text in reversed(texts):
            start = max(map(text.rfind, _OPENING))
            text.replace_with(text[: max(start, 0)])
            if start >= 0:
                break
