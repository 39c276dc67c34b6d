"""Set a page's lines as text. Prose runs on; headings, lists, tables and code keep their lines."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from app.library.listings import LEADER, is_index_entry
from app.library.notation import STRUCK_OUT
from app.library.pdf.items import items_in
from app.library.pdf.lines import RIGHT_TO_LEFT, Line, Role
from app.library.pdf.order import Block
from app.library.pdf.placed import Placed
from app.library.pdf.spelling import BREAK, Spelling
from app.library.text import ends_sentence, is_unspaced

_BULLET = re.compile(r"[•◦▪‣●○■□✦✧➢►✓]|>>> ")
_NUMBERED = re.compile(r"[-–*] |\(?(\d{1,2}|[a-z])[.)] |\d+(\.\d+)+\.? [A-Z]|\[\d+\] ")
_THREE_LETTERS = re.compile("[A-Za-z].*[A-Za-z].*[A-Za-z]")
_JOINTS = {joint: Placed.nowhere(joint) for joint in ("", " ", "\n", "\n\n")}
_ROWS = (Role.HEADER, Role.ROW)
_LONGEST_MARKER = 5
_NEARBY_LINES = 4
_DEEPEST_INDENT = 40
# In heights of the line's characters.
_OTHER_SIZE = 0.25
_PARAGRAPH_SPACE = 0.3
_INDENT = 0.7
_FLUSH = 0.05
_TABLE_GAP = 2.5
_NARROWEST_COLUMN = 14


def is_fixed_width(line: Line) -> bool:
    return line.pitch is not None and line.text.isascii() and _THREE_LETTERS.search(line.text) is not None


def set_page(
    blocks: Sequence[Block], spelling: Spelling, *, typewritten: bool
) -> tuple[Placed, NDArray[np.intp]]:
    """The page's text, and for each character the number of its printed line.

    In a `typewritten` book, even widths are no sign of code.
    """
    steps = [b.bottom - a.bottom for block in blocks for a, b in pairwise(block) if not a.beside(b)]
    leading = float(np.percentile(steps, 30)) if steps else 0.0
    parts: list[Placed] = []
    last, last_fixed = None, False
    code = {} if typewritten else _code([line for block in blocks for line in block])
    fixed = set(code).union(*map(_table_rows, blocks))
    items = items_in([line for block in blocks for line in block if line not in code])
    for block in blocks:
        for n, line in enumerate(block):
            text = code.get(line, line.placed)
            if (end := items.get(line)) and line.text[end] != " ":  # A wide marker may touch its text.
                text = Placed.spaced([text[:end], text[end:]])
            if last is not None:
                if last.role is not Role.TEXT or line.role is not Role.TEXT:
                    joint = "\n\n" if line.role is Role.HEADER and last.role in _ROWS else "\n"
                elif n and last.beside(line):
                    joint = " "
                elif _is_struck_on(last.text, line.text):
                    joint, parts[-1], text = " ", parts[-1][:-1], text[len(STRUCK_OUT) :]
                elif last_fixed or line in fixed or line in items:
                    joint = "\n"
                elif spelling.breaks_word(last.text, line.text) and (n or line.text[0].islower()):
                    joint = ""
                    if not spelling.keeps_hyphen(last.text, line.text):
                        parts[-1] = parts[-1][:-1]
                elif _runs_on(block, n, leading) if n else _runs_into_column(last, line):
                    joint = "" if _needs_no_space(last.text, line.text) else " "
                else:
                    joint = "\n"
                parts.append(_JOINTS[joint])
            parts.append(text)
            last, last_fixed = line, line in fixed
    return Placed.joined(parts), np.repeat(np.arange(len(parts)) // 2, [len(part.text) for part in parts])


def run_on(lines: Sequence[Line]) -> Placed:
    """As one line, whatever their layout. A hyphen at the end of one is left for `Spelling.close_up`."""
    parts = [line.placed for line in lines[:1]]
    for last, line in pairwise(lines):
        joint = "" if _needs_no_space(last.text, line.text) else " "
        parts += [Placed.nowhere(BREAK if Spelling.breaks_word(last.text, line.text) else joint), line.placed]
    return Placed.joined(parts)


def _is_struck_on(line: str, following: str) -> bool:
    """Whether a sentence that is struck out goes on from the one to the other."""
    is_open = (
        line.endswith("]") and line.rfind(STRUCK_OUT) == line.rfind("[") >= 0 and not ends_sentence(line)
    )
    return is_open and following.startswith(STRUCK_OUT) and following[len(STRUCK_OUT)].islower()


def _runs_on(block: Block, n: int, leading: float) -> bool:
    """Whether the line before the nth ended only because it reached the margin."""
    last, line = block[n - 1], block[n]
    if _BULLET.match(line.text) or f" {LEADER} " in last.text:
        return False
    closed = ends_sentence(last.text) or last.text.endswith(":")
    goes_on = not closed and line.text[0].islower() and not _NUMBERED.match(line.text)
    spaced_out = line.bottom - last.bottom > leading + (1 if goes_on else _PARAGRAPH_SPACE) * line.size
    if spaced_out or (abs(line.size - last.size) > _OTHER_SIZE * last.size and not goes_on):
        return False

    near = block[max(0, n - _NEARBY_LINES) : n + _NEARBY_LINES]
    left, right = min(other.left for other in near), max(other.right for other in near)
    room, indent = right - last.right, line.left - last.left
    if RIGHT_TO_LEFT.search(last.text):
        room, indent = last.left - left, last.right - line.right
    elif _is_justified(last, near):  # Another line may stick out into the margin.
        room = 0
    if last.text[-1].isdigit() and sum(is_index_entry(other.text) for other in near) > len(near) / 2:
        return False
    if right - left < _NARROWEST_COLUMN * last.size and (not goes_on or len(block) <= 2):
        return False
    if goes_on:
        return room < (right - left) / 2
    if closed and (_NUMBERED.match(line.text) or (indent > _INDENT * line.size and not _is_item(last))):
        return False
    first_word = 2 if is_unspaced(line.text[0]) else len(line.text.partition(" ")[0]) + 2
    needed = first_word * line.width / len(line.text)
    return room < needed + (0 if closed or _NUMBERED.match(line.text) else (right - left) / 8)


def _is_justified(line: Line, near: Sequence[Line]) -> bool:
    flush = sum(abs(other.right - line.right) < _FLUSH * line.size for other in near)
    return flush > 2 and line.width > _NARROWEST_COLUMN * line.size


def _needs_no_space(line: str, following: str) -> bool:
    closed_dash = line[-1] in "–—" and line[-2:-1] != " "
    return closed_dash or (is_unspaced(line[-1]) and is_unspaced(following[0]))


def _runs_into_column(last: Line, line: Line) -> bool:
    unfinished = not ends_sentence(last.text) and last.width > _NARROWEST_COLUMN * last.size
    return unfinished and line.top < last.top and line.text[0].islower() and not _NUMBERED.match(line.text)


def _is_item(line: Line) -> bool:
    return bool(_BULLET.match(line.text) or _NUMBERED.match(line.text))


def _table_rows(block: Block) -> set[Line]:
    """Lines with a gap that is very wide, or that the next line has too. A list's marker is no cell."""

    def gaps(line: Line) -> list[tuple[float, float]]:
        boxes = line.placed.boxes
        return [
            (float(np.fmax.reduce(boxes[:n, 2])), float(boxes[n, 0]))
            for n in line.gaps
            if n > _LONGEST_MARKER or len(line.gaps) > 1
        ]

    whites = {line: gaps(line) for line in block if line.gaps}
    rows = {
        line for line in whites if any(end - start > _TABLE_GAP * line.size for start, end in whites[line])
    }
    for pair in pairwise(block):
        upper, lower = (whites.get(line, []) for line in pair)
        if any(abs(a[1] - b[1]) < 1 for a in upper for b in lower):
            rows.update(pair)
    return rows


def _code(lines: Sequence[Line]) -> dict[Line, Placed]:
    """Lines in a fixed-width font, with their indentation and alignment as spaces."""
    pitches = {round(line.pitch or 0, 1) for line in lines if is_fixed_width(line)}

    def code_pitch(line: Line) -> float | None:
        return next((pitch for pitch in pitches if abs((line.pitch or 0) - pitch) < pitch / 20), None)

    spaced: dict[Line, Placed] = {}
    for pitch, run in groupby(lines, key=code_pitch):
        listing = list(run)
        if pitch and any(map(is_fixed_width, listing)):
            margin = min(line.left for line in listing)
            spaced |= {line: _spaced(line, margin, pitch) for line in listing}
    return spaced


def _spaced(line: Line, margin: float, pitch: float) -> Placed:
    parts, edge = [], margin
    for start, end in pairwise([0, *line.gaps, len(line.text)]):
        cell = line.placed[start : start + len(line.text[start:end].rstrip())]
        spaces = min(_DEEPEST_INDENT, round(float(np.nan_to_num(cell.boxes[0, 0] - edge)) / pitch))
        parts += [Placed.nowhere(" " * max(spaces, start > 0)), cell]
        edge = cell.boxes[-1, 2]
    return Placed.joined(parts)
