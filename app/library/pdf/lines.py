"""From PDFium's raw page text to clean lines, and from lines to paragraphs."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

from app.library.text import ends_sentence, storable

# PDFium joins a line that ends in a hyphen to the next, and leaves this in the hyphen's place.
_LINE_END_HYPHEN = "\ufffe"
_BROKEN_WORD = re.compile(rf"(\w*){_LINE_END_HYPHEN}(\w*)")
_WORD = re.compile(r"\w+(?:-\w+)?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ITEM_OR_HEADING = re.compile(r"[•◦▪‣*]|[-–] |>>> |\(?\d{1,2}[.)] |\d+(\.\d+)+\.? [A-Z][a-z]")
_MIN_PROSE_WIDTH = 30


def vocabulary(raw_pages: Iterable[str]) -> set[str]:
    return {word for raw in raw_pages for word in _WORD.findall(raw.lower())}


def clean_lines(raw: str, words: set[str]) -> list[str]:
    """`words` is the book's vocabulary, which decides whether a line-end hyphen belongs to its word."""

    def mend(broken: re.Match[str]) -> str:
        joined, hyphenated = broken[1] + broken[2], f"{broken[1]}-{broken[2]}"
        own_hyphen = hyphenated.lower() in words or not broken[2][:1].islower()
        return hyphenated if own_hyphen and joined.lower() not in words else joined

    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), raw)
    if _LINE_END_HYPHEN in text:
        text = _BROKEN_WORD.sub(mend, text)
    lines = (" ".join(storable(line).split()) for line in text.replace("\xad", "").splitlines())
    return [line for line in lines if line]


def reflow(lines: list[str]) -> str:
    """Join lines that ended only because they reached the margin. Code and lists keep theirs."""
    if not lines:
        return ""
    widths = sorted(map(len, lines))
    full_width = max(_MIN_PROSE_WIDTH, widths[len(widths) * 3 // 4])
    text = [lines[0]]
    for line, following in pairwise(lines):
        text += [_joint(line, following, full_width), following]
    return "".join(text)


def _joint(line: str, following: str, full_width: int) -> str:
    width_with_next_word = len(line) + 1 + len(following.partition(" ")[0][:20])
    needed = 0.95 if ends_sentence(line) else 0.8
    if width_with_next_word < needed * full_width or line.endswith(":") or _ITEM_OR_HEADING.match(following):
        return "\n"
    unspaced_script = unicodedata.east_asian_width(line[-1]) == "W"
    return "" if unspaced_script else " "
