"""The text of Office's drawings: of a slide's shapes, of charts and of SmartArt.

Elements are matched by their local names, which Strict Open XML shares with the usual kind.
"""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from app.library.dingbats import in_font
from app.library.flowing import omml
from app.library.flowing.manuscript import Paragraph
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.package import Element

_PRIVATE_CODES = re.compile("[\uf020-\uf0ff]+")
_TRUE = ("1", "true")
_BETTER_THAN_A_PICTURE = ("{*}oMath", "{*}chart", "{*}relIds", "{*}contentPart")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def is_on(value: str | None) -> bool:
    return value in _TRUE


def setting(styles: Sequence[Element], name: str, default: str) -> str:
    """From the first that has it."""
    return next(filter(None, (style.get(name) for style in styles)), default)


def font_of(styles: Sequence[Element], script: str = "latin") -> str:
    return setting([font for style in styles for font in style.iterfind(f"{{*}}{script}")], "typeface", "")


def resolve_alternatives(root: Element) -> None:
    """What older programs do not know is offered beside a picture of it. Keep one of each pair, in place."""
    for offer in root.findall(".//{*}AlternateContent")[::-1]:
        known = [each for each in offer if next(each.iter(*_BETTER_THAN_A_PICTURE), None) is not None]
        for branch in [*known, *offer.findall("{*}Fallback"), *offer][:1]:
            for child in list(branch):
                offer.addprevious(child)
        next(offer.iterancestors()).remove(offer)


def words(paragraph: Element, defaults: Sequence[Element] = ()) -> str:
    """An `a:p` as HTML. `defaults` are the run properties that it inherits, the nearest first."""
    markup = ""
    # A spelling checker cuts runs anywhere, and an exponent must be raised as a whole.
    for tags, runs in groupby(_runs(paragraph, defaults), key=lambda run: run[0]):
        text = escape("".join(text for _, text in runs)).replace("\n", "<br>")
        for tag in tags:
            text = f"<{tag}>{text}</{tag}>"
        markup += text
    return markup


def line_of(body: Element) -> Paragraph:
    """All the paragraphs under an element, as one."""
    markup = " ".join(map(words, body.iterfind(".//{*}p"))).replace("<br>", " ")
    pieces = read_page(parse(f"<p>{markup}</p>"), Surroundings(illustrate=lambda _: None))
    return next((piece for piece in pieces if isinstance(piece, Paragraph)), Paragraph(""))


def _runs(paragraph: Element, defaults: Sequence[Element]) -> Iterator[tuple[list[str], str]]:
    for child in paragraph:
        if name_of(child) == "br":
            yield [], "\n"
        elif equations := list(child.iter(f"{omml.NAMESPACE}oMath")):
            yield [], " ".join(map(omml.written, equations))
        elif text := child.findtext("{*}t"):
            styles = [*child.findall("{*}rPr"), *defaults]
            yield _tags(styles), _decoded(text, styles)


def _tags(styles: Sequence[Element]) -> list[str]:
    rise = float(setting(styles, "baseline", "0").rstrip("%"))
    wanted = {
        "b": is_on(setting(styles, "b", "0")),
        "i": is_on(setting(styles, "i", "0")),
        "sup": rise > 0,
        "sub": rise < 0,
        "del": setting(styles, "strike", "noStrike") != "noStrike",
    }
    return [tag for tag in wanted if wanted[tag]]


def _decoded(text: str, styles: Sequence[Element]) -> str:
    """A run's symbol font is only for its private codes."""
    signs = _PRIVATE_CODES.sub(lambda codes: in_font(codes[0], font_of(styles, "sym")), text)
    return in_font(signs, font_of(styles))
