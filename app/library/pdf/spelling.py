"""Mend words that the layout broke: at the end of a line or a page, and after a drop cap."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from app.library.pdf.lines import Line, Role, Sheet
from app.library.pdf.order import Block
from app.library.pdf.placed import Placed
from app.library.text import is_unspaced

BREAK = "\xad"
"""Stands after a hyphen that ended a line, until it is known whether the hyphen is the word's own."""

_BROKEN = re.compile(rf"(\w+[-\u2010]){BREAK}(?=(\w+))")
_WORD = re.compile(r"\w+(?:-\w+)?")
_BROKEN_HEAD = re.compile(r"(\w{1,40})[-\u2010]$")
_TAIL = re.compile(r"\w+")
_DROP_CAP = re.compile(r"[“\"‘]?[^\W\d_a-z]")
_ONE_LETTER_WORDS = "AIOÀÉEY"
_SPACED_OUT = re.compile(r"(?<!\S)[^\W\d_](?: [^\W\d_]){2,}(?: [\w'’.,:;!?-])+(?![^\s.,:;!?])")
_SAYABLE = re.compile(r"\d+|(?![b-df-hj-np-tv-xz]{2,}$)(?!.*[b-df-hj-np-tv-xz]{5}).+", re.IGNORECASE)
_FEWEST_UNKNOWN_LETTERS = 5
# In heights of the line's characters.
_TALLER = 1.8
_WORD_GAP = 0.13
_WIDEST_SPACING = 0.8


class Spelling:
    """The book's own vocabulary settles what the page alone cannot."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self._counts: Counter[str] = Counter()
        for sheet in sheets:
            self._counts.update(_WORD.findall(" ".join(line.text for line in sheet.lines).lower()))

    def knows(self, word: str) -> bool:
        return word.lower() in self._counts

    def close_up(self, sheet: Sheet) -> None:
        """Words that are set with space between their letters, and those that wrapped in a table's cell."""
        for line in sheet.lines + sheet.sideways:
            if BREAK in line.text:
                line.respell(
                    _BROKEN, lambda word: word[1] if self.keeps_hyphen(*word.groups()) else word[1][:-1]
                )
            if line.pitch is None and line.role is Role.TEXT and not is_unspaced(line.text[0]):
                line.respell(_SPACED_OUT, partial(self._closed_up, line))

    def _closed_up(self, line: Line, spaced: re.Match[str]) -> str:
        """Single letters may also be options or variables. Those are evenly spaced, and spell nothing."""
        letters, boxes = spaced[0][::2], line.placed.boxes[spaced.start() : spaced.end() : 2]
        gaps = (boxes[1:, 0] - boxes[:-1, 2]) / line.size
        usual = float(np.median(gaps))
        breaks = ["", *(" " * (gap > usual + _WORD_GAP) for gap in gaps.tolist())]
        closed = "".join(space + letter for space, letter in zip(breaks, letters, strict=True))
        words = _TAIL.findall(closed)
        is_sequence = any(letters[n : n + 3].lower() in string.ascii_lowercase for n in (0, len(letters) - 3))
        sayable = all(_SAYABLE.fullmatch(word) for word in words) and not is_sequence
        sure = all(len(word) > 2 and self.knows(word) for word in words)
        likely = sayable and (len(words) > 1 or len(set(letters)) >= _FEWEST_UNKNOWN_LETTERS)
        return closed if usual < _WIDEST_SPACING and (sure or likely) else spaced[0]

    @staticmethod
    def breaks_word(line: str, following: str) -> bool:
        return line[-1] in "-\u2010" and line[-2:-1].isalnum() and following[0].isalnum()

    def keeps_hyphen(self, line: str, following: str) -> bool:
        """For lines that `breaks_word` holds of: whether the hyphen is the word's own."""
        head, tail = _BROKEN_HEAD.search(line[-41:]), _TAIL.match(following)
        assert head
        assert tail
        if any(map(str.isdecimal, head[1] + tail[0])):  # a code such as AX-417, or a range
            return True
        joined, hyphenated = (self._counts[f"{head[1]}{joint}{tail[0]}".lower()] for joint in ("", "-"))
        if joined or hyphenated:
            return hyphenated > joined
        return not (head[1][-1].isalpha() and (tail[0][0].islower() or (head[1] + tail[0]).isupper()))

    def attach_drop_caps(self, sheet: Sheet) -> None:
        for cap in [line for line in sheet.lines if _DROP_CAP.fullmatch(line.text)]:
            indented = [
                line
                for line in sheet.lines
                if cap.bottom - cap.top > _TALLER * line.size
                and cap.beside(line)
                and -line.size < line.left - cap.right < 2 * line.size
            ]
            first = min(indented, key=lambda line: line.top, default=None)
            if first and (rest := _TAIL.match(first.text)):
                # The rest of the word has been counted once already, as if it were a word.
                apart = self._counts[rest[0].lower()] - 1 > self._counts[(cap.text[-1] + rest[0]).lower()]
                space = Placed.nowhere(" " * (apart and cap.text[-1] in _ONE_LETTER_WORDS))
                first.placed = Placed.joined([cap.placed, space, first.placed])
                first.gaps = []
                sheet.lines.remove(cap)

    def join_across_pages(self, pages: Sequence[list[Block]]) -> None:
        """A word that a page break cuts goes whole to the page on which it starts."""
        for before, after in pairwise(pages):
            if not (before and after):
                continue
            last, first = before[-1][-1], after[0][0]
            tail, _, rest = first.text.partition(" ")
            if rest and first.role is Role.TEXT and tail[0].islower() and self.breaks_word(last.text, tail):
                head = last.placed if self.keeps_hyphen(last.text, tail) else last.placed[:-1]
                last.placed = Placed.joined([head, Placed.nowhere(tail)])
                first.placed, first.gaps = first.placed[len(tail) + 1 :], []
