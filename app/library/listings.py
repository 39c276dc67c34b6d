"""Recognise tables of contents and indexes, which name every topic in a book and explain none."""

import re
from itertools import pairwise
from typing import NamedTuple

LEADER = "…"
"""Stands for the row of dots between an entry and its page number."""

_PAGE = r"(?:\d{1,4}|[ivxl]{1,7})"
PAGE_NUMBER = re.compile(_PAGE)
_INDEX_ENTRY = re.compile(rf"(?:, |{LEADER} |^){_PAGE}(?:[-–]\d+)?(?:,|$)|, see ")
_TITLE = re.compile(r"(table of )?contents|index|目次|目录|目錄|索引", re.IGNORECASE)
_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|\.)?|abb(?:ildung|\.)|plate|diagram|chart|map|рис(?:унок|\.)|図|图) ?"
    r"(?:[A-Z]\.?)?\d+(?:[.\-–]\d+)*+(?:[.:]|$| (?![a-z(]))"
)
TABLE_CAPTION = re.compile(r"tab(le(au)?|elle|la|\.) ?[\dIVX][\dIVX.:]*", re.IGNORECASE)
_FEWEST_ENTRIES = 4
_LONGEST_ENTRY = 200


class Entry(NamedTuple):
    title: str
    label: str


def contents_entry(line: str) -> Entry | None:
    title, _, label = line.rpartition(" ")
    if len(line) > _LONGEST_ENTRY or not PAGE_NUMBER.fullmatch(label) or not any(map(str.isalpha, title)):
        return None
    return Entry(title.removesuffix(f" {LEADER}"), label)


def is_caption(line: str) -> bool:
    """Of a figure, and neither an entry in a list of figures nor "Figure 2 shows"."""
    return _CAPTION.match(line) is not None and LEADER not in line


def is_index_entry(line: str) -> bool:
    return len(line) <= _LONGEST_ENTRY and _INDEX_ENTRY.search(line) is not None


def index_subject(line: str) -> str:
    """What a line of an index is about. Empty for any other line, and for a cross-reference."""
    entry = _INDEX_ENTRY.search(line) if is_index_entry(line) else None
    return line[: entry.start()].strip() if entry and "see" not in entry[0] else ""


def is_listing(text: str, page_count: int) -> bool:
    """Whether at least half of a text is entries that point to pages."""
    lines = text.splitlines()
    if not lines:
        return False
    entries = {line for line in lines if is_index_entry(line) and not line.startswith(" ")}
    # Without dots, only rising page numbers tell a table of contents from any other table.
    pointers = [(line, e) for line in lines if (e := contents_entry(line)) and e.label.isdecimal()]
    numbers = [int(entry.label) for _, entry in pointers]
    if numbers and numbers[-1] <= page_count and all(a <= b for a, b in pairwise(numbers)):
        entries |= {line for line, entry in pointers if not entry.title[-1].isdigit()}
    fewest = 1 if _TITLE.fullmatch(lines[0]) else _FEWEST_ENTRIES
    worded = sum(any(map(str.isalpha, line)) for line in entries)
    return worded >= fewest and sum(map(len, entries)) >= sum(map(len, lines)) / 2
