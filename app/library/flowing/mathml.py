"""A MathML formula in the book's one written form, and as a tree that a page can safely draw."""

from collections.abc import Sequence
from typing import Any

from bs4.element import Tag

from app.clean_text import one_line
from app.library import notation

_TOKENS = {"mi", "mn", "mo", "mtext", "ms"}
_UNSEEN = {"annotation", "annotation-xml", "mphantom", "none", "mprescripts"}
_DRAWABLE = _TOKENS | {
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd", "mspace"),
}
_SPACED = set("=≠<>≤≥≈≡∼∝→←↔⇌⇒⇔∈+−-±×÷")
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "―": "\u0304", "_": "\u0304", "^": "\u0302", "ˆ": "\u0302"}
_ACCENTS |= {"~": "\u0303", "˜": "\u0303", "˙": "\u0307", "¨": "\u0308", "→": "\u20d7", "\u20d7": "\u20d7"}


def name_of(tag: Tag) -> str:
    """Without the prefix of its namespace."""
    return tag.name.rpartition(":")[2]


def written(math: Tag) -> str:
    return one_line(_written(math)) or one_line(str(math.get("alttext", "")))


def tree(tag: Tag) -> list[Any]:
    """Of known elements only, and with no attributes."""
    name = name_of(tag)
    if name in _TOKENS:
        return [name, one_line(tag.get_text())]
    children = [
        tree(child) for child in _children(tag) if not name_of(child).startswith(("annotation", "mphantom"))
    ]
    if name == "mfenced":
        opener, closer, comma = _fences(tag)
        parted = [each for child in children for each in (["mo", comma], child)][1:]
        return ["mrow", ["mo", opener], *parted, ["mo", closer]]
    return [name if name in _DRAWABLE else "mrow", *children]


def _written(tag: Tag) -> str:
    name = name_of(tag)
    if name in _UNSEEN:
        return ""
    if name in _TOKENS or not _children(tag):
        own = tag.get_text()
        return (
            " "
            if name == "mspace"
            else own.translate(_INVISIBLE)
            if name == "mtext"
            else own.strip().translate(_INVISIBLE)
        )
    parts = [_written(child) for child in _children(tag)]
    match name, parts:
        case "mfrac", [above, below] if str(tag.get("linethickness", "1")).strip("0.ptxem") == "":
            return notation.matrix([[above], [below]])
        case "mfrac", [above, below]:
            return notation.fraction(above, below)
        case "mroot", [radicand, degree]:
            return notation.root(radicand, degree)
        case "mover", [base, accent] if accent in _ACCENTS:
            return notation.accented(base, _ACCENTS[accent])
        case (("msup" | "mover"), [base, above]):
            return notation.scripted(base, above=above)
        case (("msub" | "munder"), [base, below]):
            return notation.scripted(base, below)
        case (("msubsup" | "munderover"), [base, below, above]):
            return notation.scripted(base, below, above)
        case "mmultiscripts", [base, *scripts]:
            names = [name_of(child) for child in _children(tag)[1:]]
            at = names.index("mprescripts") if "mprescripts" in names else len(names)
            before, after = scripts[at + 1 :], scripts[:at]
            return "".join(
                notation.scripted(on, "".join(own[::2]), "".join(own[1::2]))
                for on, own in (("", before), (base, after))
            )
        case "mtable", _:
            return notation.matrix(
                [[_written(cell).strip() for cell in _children(row)] for row in _children(tag)]
            )
        case "mfenced", _:
            opener, closer, comma = _fences(tag)
            return opener + f"{comma} ".join(parts) + closer
    row = _row(_children(tag), parts)
    if name == "menclose" and "strike" in str(tag.get("notation", "")):
        return notation.struck(row)
    return notation.root(row) if name == "msqrt" else row


def _row(children: Sequence[Tag], parts: Sequence[str]) -> str:
    row = ""
    for n, (child, part) in enumerate(zip(children, parts, strict=True)):
        if _is_fraction(child):
            part = notation.fraction_between(row[-1:], part, "".join(parts[n + 1 : n + 2])[:1])
        elif part in _SPACED and row.strip() and row.rstrip()[-1] not in {*_SPACED, *"([{,"}:
            part = f" {part} "
        row = notation.run_together(row, part + " " * (part == ","))
    return row


def _is_fraction(tag: Tag) -> bool:
    children = _children(tag)
    return name_of(tag) == "mfrac" or (
        len(children) == 1 and name_of(tag) != "msqrt" and _is_fraction(children[0])
    )


def _children(tag: Tag) -> list[Tag]:
    return [child for child in tag.children if isinstance(child, Tag)]


def _fences(tag: Tag) -> tuple[str, str, str]:
    return str(tag.get("open", "(")), str(tag.get("close", ")")), str(tag.get("separators", ","))[:1]
