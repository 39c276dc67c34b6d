"""Find what a formula says, where a page has a script or a picture draw it.

Each is left as MathML, or as TeX in an element with `data-tex`, and once only.
"""

import re

from bs4 import BeautifulSoup, Tag

from app.clean_text import one_line
from app.library.flowing.elements import is_text, names_of, unread_tag

_DRAWN = re.compile(
    r"MathJax(?:_(?:Display|SVG|SVG_Display|CHTML|MathML|PHTML|PHTML_Display))?|MJXc-display"
    r"|katex|mwe-math-element|ql-formula"
)
_PICTURED = re.compile(r"\b(?:latex|tex|texrender|math|equation)\b")
_TEX_SERVICE = re.compile(r"latex|mimetex|mathtex|/tex/|cht=tx|equation_images")
_SOURCES = ("data-latex", "data-tex", "data-equation-content", "data-value")
_DELIMITED = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]|\$\$(.+?)\$\$", re.DOTALL)
_LONGEST_TYPED = 20_000  # The search is quadratic in a text that never closes a formula.
_TYPESETTER = re.compile("mathjax|katex", re.IGNORECASE)
_AS_TYPED = ["pre", "code", "textarea", "script", "style", "math"]


def restore_formulas(soup: BeautifulSoup) -> None:
    scripts = soup.find_all("script")
    is_typeset = any(_TYPESETTER.search(str(script)) for script in scripts)
    for script in scripts:
        if str(script.get("type", "")).startswith("math/"):
            _from_script(script)
    _replace_drawings(soup)
    if is_typeset:
        _mark_typed(soup)


def _replace_drawings(parent: Tag) -> None:
    for tag in [child for child in parent.children if isinstance(child, Tag)]:
        if tag.name == "mjx-container" or _is_drawn(tag):
            tag.replace_with(_mathml_in(tag) or _source_in(tag) or unread_tag("a formula"))
        elif tag.name == "img" and _is_pictured(tag):
            tag.replace_with(_source_in(tag) or _tex(str(tag["alt"])))
        else:
            _replace_drawings(tag)


def _from_script(script: Tag) -> None:
    """MathJax 2 keeps the source in a script, and puts a preview and its drawing just before."""
    kind, source, mathml = str(script["type"]), str(script.string or ""), None
    while (before := script.find_previous_sibling()) and (
        "MathJax_Preview" in before.get_attribute_list("class") or _is_mathjax_frame(before, script)
    ):
        mathml = mathml or _mathml_in(before)
        before.extract()
    if kind.startswith("math/mml"):
        mathml = _parsed(source)
    source = re.sub(r"%? ?(?:<!\[CDATA\[|\]\]>)", "", source)
    script.replace_with(mathml or _tex(source, is_displayed="display" in kind))


def _is_mathjax_frame(tag: Tag, script: Tag) -> bool:
    frame = f"{script.get('id')}-Frame"
    return _is_drawn(tag) and (
        not script.has_attr("id") or tag.get("id") == frame or bool(tag.find(id=frame))
    )


def _is_drawn(tag: Tag) -> bool:
    return tag.has_attr("class") and any(map(_DRAWN.fullmatch, tag.get_attribute_list("class")))


def _is_pictured(picture: Tag) -> bool:
    """Its description is then its TeX, unless that is only a word such as "equation"."""
    described = str(picture.get("alt", ""))
    is_named = _PICTURED.search(names_of(picture)) or _TEX_SERVICE.search(str(picture.get("src", ""))[:200])
    return bool(is_named and re.search(r"[\\^_=+]|^\w$", described))


def _mathml_in(drawn: Tag) -> Tag | None:
    if math := drawn.find("math"):
        math.attrs.pop("style", None)
        return math.extract()
    holder = drawn if drawn.has_attr("data-mathml") else drawn.select_one("[data-mathml]")
    return _parsed(str(holder["data-mathml"])) if holder else None


def _source_in(drawn: Tag) -> Tag | None:
    for tag in (drawn, *drawn.find_all(True)):
        if source := next(filter(None, map(tag.get, _SOURCES)), tag is not drawn and tag.get("alt")):
            return _tex(str(source))
    # Where nothing was drawn yet, the TeX is still the text.
    return _tex(drawn.get_text()) if not drawn.find(True) and drawn.get_text().strip() else None


def _parsed(mathml: str) -> Tag | None:
    return BeautifulSoup(f"<body>{mathml}", "lxml").find("math")


def _tex(source: str, *, is_displayed: bool = False) -> Tag:
    typed = _DELIMITED.fullmatch(source := one_line(source))
    tex = (typed[typed.lastindex or 0] if typed else source).strip("$ ")
    fence = "$$" if is_displayed else "$"
    tag = Tag(name="div" if is_displayed else "span", attrs={"data-tex": tex})
    tag.append(f"{fence}{tex}{fence}" if tex else "")
    return tag


def _mark_typed(soup: BeautifulSoup) -> None:
    """A page that was saved as it came has its formulas still between their delimiters."""
    for text in soup.find_all(string=True):
        if not is_text(text) or len(text) > _LONGEST_TYPED or not _DELIMITED.search(text):
            continue
        if text.find_parent(_AS_TYPED) or text.find_parent(attrs={"data-tex": True}):
            continue
        parts: list[str | Tag] = []
        done = 0
        for found in _DELIMITED.finditer(text):
            parts += [text[done : found.start()], _tex(found[0], is_displayed=found[1] is None)]
            done = found.end()
        text.replace_with(*parts, text[done:])
