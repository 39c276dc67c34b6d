"""What Word and PowerPoint keep in parts of their own: charts, SmartArt and embedded objects."""

import re

from app.library.flowing.charts import read_chart
from app.library.flowing.drawingml import line_of, name_of, resolve_alternatives
from app.library.flowing.manuscript import Piece, unread
from app.library.flowing.package import RELATIONSHIPS, Element, Part
from app.library.flowing.smartart import read_smartart

GRAPHICS = {"chart": ("id", "a chart"), "relIds": ("dm", "a diagram")}
"""By the name of the element that refers to one: the link to its data, and what it is."""
_EQUATION_EDITOR = re.compile("equation|math", re.IGNORECASE)


def read_graphic(reference: Element, owner: Part) -> list[Piece]:
    """`reference` is one of the `GRAPHICS`, in the part `owner`. One that cannot be read leaves a mark."""
    link, what = GRAPHICS[name_of(reference)]
    part = owner.related(reference.get(RELATIONSHIPS + link))
    if part is None or (root := part.xml()) is None:
        return [unread(what)]
    try:
        return read_smartart(root) if link == "dm" else [*read_chart(root), *_text_boxes(part)]
    except (ValueError, ArithmeticError):  # Something else stands where a number should.
        return [unread(what)]


def object_noun(program: str) -> str:
    """What to call an embedded object, by its ProgID."""
    return "an equation" if _EQUATION_EDITOR.search(program) else "an embedded object"


def _text_boxes(chart: Part) -> list[Piece]:
    """They are drawn over it, and often give its source or its units."""
    part = chart.related_as("chartUserShapes")
    if part is None or (root := part.xml()) is None:
        return []
    resolve_alternatives(root)
    return [line for line in map(line_of, root.iterfind(".//{*}txBody")) if line.text]
