"""The equations of Word and PowerPoint, in the book's one written form."""

import unicodedata
from typing import Any

from app.library import notation

NAMESPACE = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_OFF = ("0", "false", "off")
_STRIKES = ("H", "BLTR", "TLBR")
_WITHDRAWN = ("}del", "}moveFrom")


def written(element: Any) -> str:
    name = element.tag.removeprefix(NAMESPACE)

    def part(role: str) -> str:
        return "".join(map(written, element.findall(NAMESPACE + role)))

    def setting(role: str, default: str, bare: str | None = None) -> str:
        """`bare` is what it means without a value, if not the default."""
        found = element.find(f"{NAMESPACE}{name}Pr/{NAMESPACE}{role}")
        return default if found is None else str(found.get(f"{NAMESPACE}val", bare or default))

    if element.find(f"{NAMESPACE}{name}Pr/{NAMESPACE}ctrlPr/{{*}}del") is not None:
        return _row(list(element))
    match name:
        case "t":
            return "".join(
                unicodedata.normalize("NFKC", c) if c > "\uffff" else c for c in element.text or ""
            )
        case "f" if setting("type", "bar") == "noBar":
            return notation.matrix([[part("num")], [part("den")]])
        case "f":
            return notation.fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return notation.scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return notation.scripted("", part("sub"), part("sup")) + part("e")
        case "limLow":
            return notation.scripted(part("e"), part("lim"))
        case "limUpp":
            return notation.scripted(part("e"), above=part("lim"))
        case "rad":
            return notation.root(part("e"), part("deg"))
        case "nary":
            return f"{notation.scripted(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc" | "bar":
            return notation.accented(part("e"), setting("chr", "\u0302" if name == "acc" else "\u0304"))
        case "d":
            inside = setting("sepChr", "|").join(map(written, element.findall(f"{NAMESPACE}e")))
            return setting("begChr", "(") + inside + setting("endChr", ")")
        case "phant" if setting("show", "1") in _OFF:
            return ""
        case "borderBox" if any(setting(f"strike{way}", "0", "1") not in _OFF for way in _STRIKES):
            return notation.struck(part("e"))
        case "m":
            return notation.matrix([list(map(written, row)) for row in element.findall(f"{NAMESPACE}mr")])
        case "eqArr":
            return notation.matrix([[written(row)] for row in element.findall(f"{NAMESPACE}e")])
    return _row(list(element))


def drop(part: Any) -> None:
    """Takes out a run, or the structure that a `m:ctrlPr` formats."""
    if part.tag == f"{NAMESPACE}ctrlPr":
        if not (part := part.getparent()).tag.endswith("Pr"):  # It is the end of an argument.
            return
        part = part.getparent()
    part.getparent().remove(part)


def _row(elements: list[Any]) -> str:
    children = [child for child in elements if not child.tag.endswith(("Pr", *_WITHDRAWN))]
    parts, row = list(map(written, children)), ""
    for n, (child, own) in enumerate(zip(children, parts, strict=True)):
        if child.tag == f"{NAMESPACE}f":
            own = notation.fraction_between(row[-1:], own, "".join(parts[n + 1 :])[:1])
        row = notation.run_together(row, own)
    return row
