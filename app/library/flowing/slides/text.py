"""A slide's text and tables as HTML, with the numbers and bullets that they show."""

import re
from collections.abc import Sequence

from app.library.flowing.drawingml import font_of, is_on, name_of, setting, words
from app.library.flowing.lists import numeral
from app.library.flowing.package import Element

_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")
_AROUND_A_NUMBER = {"ParenBoth": "({})", "ParenR": "{})"}
_FIXED_WIDTH = re.compile(r"courier|consolas|menlo|monaco|lucida console|\bmono\b|\bcode\b", re.IGNORECASE)
_USUAL_SIZE = "1800"  # hundredths of a point


def text_markup(body: Element, lists: Sequence[Element], *, listings: bool = True) -> str:
    """`lists` are the styles of its levels, the nearest first."""
    counts: dict[int, tuple[tuple[str, int], int]] = {}
    markup = ""
    for paragraph in body.iterfind("{*}p"):
        level, styles = _styles(paragraph, lists)
        text, label = words(paragraph, _run_styles(styles)), ""
        bullet = next((each for style in styles for each in style if name_of(each) in _BULLETS), None)
        is_numbered = bullet is not None and name_of(bullet) == "buAutoNum"
        counts = {own: count for own, count in counts.items() if own < level + is_numbered}
        if not any(each.text for each in paragraph.iter("{*}t")):  # One with only a space has a number.
            continue
        if bullet is not None and is_numbered:
            # Each item repeats its list's first number, and another kind or start begins a new list.
            scheme = (bullet.get("type", ""), int(bullet.get("startAt", 1)))
            last_scheme, last = counts.get(level, (None, 0))
            counts[level] = scheme, last + 1 if scheme == last_scheme else scheme[1]
            label = _label(counts[level][1], scheme[0])
        elif bullet is not None and name_of(bullet) != "buNone":
            label = "• "
        is_code = listings and not label and _is_fixed_width(paragraph, styles)
        if "".join(paragraph.itertext()).strip():
            markup += f"<pre><span>{text}</span></pre>" if is_code else f"<p>{label}{text}</p>"
    return markup


def emphasis(body: Element, lists: Sequence[Element]) -> tuple[float, bool]:
    """The size of its first words in points, and whether they are bold."""
    styles = []
    if runs := [run for run in body.iterfind("{*}p/{*}r") if run.findtext("{*}t", "").strip()]:
        paragraph = next(runs[0].iterancestors())
        styles = [*runs[0].iterfind("{*}rPr"), *_run_styles(_styles(paragraph, lists)[1])]
    return float(setting(styles, "sz", _USUAL_SIZE)) / 100, is_on(setting(styles, "b", "0"))


def table_markup(table: Element) -> str:
    """A merged cell is followed by one for each other place that it covers."""
    markup = ""
    for row in table.iterfind("{*}tr"):
        markup += "<tr>"
        for cell in row.iterfind("{*}tc"):
            if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge"))):
                text = "".join(text_markup(body, (), listings=False) for body in cell.iterfind("{*}txBody"))
                down, across = (max(1, int(cell.get(span, 1))) for span in ("rowSpan", "gridSpan"))
                markup += f'<td rowspan="{down}" colspan="{across}">{text}</td>'
        markup += "</tr>"
    return f"<table>{markup}</table>"


def _styles(paragraph: Element, lists: Sequence[Element]) -> tuple[int, list[Element]]:
    """Its level, from 0, and its properties, the nearest first."""
    own = paragraph.findall("{*}pPr")
    level = int(setting(own, "lvl", "0"))
    return level, [*own, *(style for each in lists for style in each.iterfind(f"{{*}}lvl{level + 1}pPr"))]


def _run_styles(styles: Sequence[Element]) -> list[Element]:
    return [defaults for style in styles for defaults in style.iterfind("{*}defRPr")]


def _label(number: int, kind: str) -> str:
    form = next((form for ending, form in _AROUND_A_NUMBER.items() if kind.endswith(ending)), "{}.")
    return form.format(numeral(number, kind)) + " "


def _is_fixed_width(paragraph: Element, styles: Sequence[Element]) -> bool:
    fonts = [font_of([*run.iterfind("{*}rPr"), *_run_styles(styles)]) for run in paragraph.iterfind("{*}r")]
    return bool(fonts) and all(map(_FIXED_WIDTH.search, fonts))
