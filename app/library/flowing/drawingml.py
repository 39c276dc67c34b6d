"""The text of Office's drawings: of a slide's shapes, of charts and of SmartArt.

Elements are matched by their local names, which Strict Open XML shares with the usual kind.
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from app.library import notation
from app.library.flowing import omml
from app.library.flowing.manuscript import Paragraph
from app.library.flowing.markup import Surroundings, parse, read_page

_TRUE = ("1", "true")


def name_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def is_on(value: str | None) -> bool:
    return value in _TRUE


def words(paragraph: Any, defaults: Sequence[Any] = ()) -> str:
    """An `a:p` as HTML. `defaults` are the run properties that it inherits, the nearest first."""
    markup = ""
    # A spelling checker cuts runs anywhere, and an exponent must be raised as a whole.
    for tags, runs in groupby(_runs(paragraph, defaults), key=lambda run: run[0]):
        text = escape("".join(text for _, text in runs)).replace("\n", "<br>")
        for tag in tags:
            text = f"<{tag}>{text}</{tag}>"
        markup += text
    return markup


def line_of(body: Any) -> Paragraph:
    """All the paragraphs under an element, as one."""
    markup = " ".join(map(words, body.iterfind(".//{*}p"))).replace("<br>", " ")
    pieces = read_page(parse(f"<p>{markup}</p>"), Surroundings(illustrate=lambda _: None))
    return next((piece for piece in pieces if isinstance(piece, Paragraph)), Paragraph(""))


def _runs(paragraph: Any, defaults: Sequence[Any]) -> Iterator[tuple[list[str], str]]:
    for child in paragraph:
        if name_of(child) == "br":
            yield [], "\n"
        elif equations := list(child.iter(f"{omml.NAMESPACE}oMath")):
            yield [], " ".join(map(omml.written, equations))
        elif text := child.findtext("{*}t"):
            styles = [*child.findall("{*}rPr"), *defaults]
            yield _tags(styles), _decoded(text, styles)


def _tags(styles: Sequence[Any]) -> list[str]:
    def setting(name: str, default: str) -> str:
        return next((str(style.get(name)) for style in styles if style.get(name)), default)

    rise = float(setting("baseline", "0").rstrip("%"))
    wanted = {
        "b": is_on(setting("b", "0")),
        "i": is_on(setting("i", "0")),
        "sup": rise > 0,
        "sub": rise < 0,
        "del": setting("strike", "noStrike") != "noStrike",
    }
    return [tag for tag in wanted if wanted[tag]]


def _decoded(text: str, styles: Sequence[Any]) -> str:
    def is_symbol(script: str) -> bool:
        fonts = (font.get("typeface", "") for style in styles for font in style.iterfind(f"{{*}}{script}"))
        return notation.is_symbol_font(next(fonts, ""))

    if is_symbol("latin"):
        return notation.from_symbol_font(text)
    if is_symbol("sym"):  # That font is only for the private codes.
        return "".join(c if c.isascii() else notation.from_symbol_font(c) for c in text)
    return text
