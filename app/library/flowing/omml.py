"""The equations of Word and PowerPoint, in the book's one written form."""

import unicodedata
from typing import Any

from app.library import notation

NAMESPACE = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"


def written(element: Any) -> str:
    name = element.tag.removeprefix(NAMESPACE)

    def part(role: str) -> str:
        return "".join(map(written, element.findall(NAMESPACE + role)))

    def setting(role: str, default: str) -> str:
        found = element.find(f"{NAMESPACE}{name}Pr/{NAMESPACE}{role}")
        return default if found is None else str(found.get(f"{NAMESPACE}val", default))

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
        case "m":
            return notation.matrix([list(map(written, row)) for row in element.findall(f"{NAMESPACE}mr")])
        case "eqArr":
            return notation.matrix([[written(row)] for row in element.findall(f"{NAMESPACE}e")])
    children = [child for child in element if not child.tag.endswith(("Pr", "}del"))]
    parts, row = list(map(written, children)), ""
    for n, (child, own) in enumerate(zip(children, parts, strict=True)):
        if child.tag == f"{NAMESPACE}f":
            own = notation.fraction_between(row[-1:], own, "".join(parts[n + 1 :])[:1])
        row = notation.run_together(row, own)
    return row
