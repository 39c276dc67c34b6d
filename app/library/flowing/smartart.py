"""SmartArt, as the outline that its author typed."""

from collections import defaultdict
from collections.abc import Iterator

from app.library.flowing.drawingml import line_of, resolve_alternatives
from app.library.flowing.manuscript import Paragraph, Piece
from app.library.flowing.package import Element
from app.library.flowing.writing import Writing

_NODES = ("doc", "node", "asst")


def read_smartart(root: Element) -> list[Piece]:
    """`root` is that of the data part, in which the points may stand in any order."""
    resolve_alternatives(root)
    unseen = {point.get("modelId"): point for point in root.iterfind("{*}ptLst/{*}pt")}
    links = [link for link in root.iterfind("{*}cxnLst/{*}cxn") if link.get("type", "parOf") == "parOf"]
    under = defaultdict(list)
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        under[link.get("srcId")].append(link)

    def outline(point_id: str | None, depth: int) -> Iterator[Piece]:
        if (point := unseen.pop(point_id, None)) is None:
            return
        if (line := line_of(point)).text:
            yield from _indented(line, depth)
        for link in under[point_id]:
            # The line that leads to a box, and the arrow that leaves it, may have words too.
            for end in ("parTransId", "destId", "sibTransId"):
                yield from outline(link.get(end), depth + bool(line.text))

    children = {link.get("destId") for link in links}
    nodes = [point_id for point_id, point in unseen.items() if point.get("type", "node") in _NODES]
    return [piece for node in sorted(nodes, key=children.__contains__) for piece in outline(node, 0)]


def _indented(line: Paragraph, depth: int) -> list[Piece]:
    writing = Writing()
    writing.add("  " * (depth - 1) + "• " * bool(depth), verbatim=True)
    writing.add_paragraph(line)
    writing.end_paragraph()
    return writing.pieces
