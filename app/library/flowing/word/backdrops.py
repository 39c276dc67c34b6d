"""What white words may be seen against. On bare paper they are a way to hide an answer.

Nothing is laid out here, so a drawing behind any page's text is taken to be behind all of it.
"""

from app.library.flowing.drawingml import is_on
from app.library.flowing.package import Element
from app.library.flowing.word.elements import OFF, VAL, W

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_SHADING = f"{W}shd"
_EFFECTS = (f"{W}highlight", f"{W}outline", f"{W}shadow", f"{W}emboss", f"{W}imprint")
GROUNDS = (_SHADING, *_EFFECTS, f"{_W14}textOutline", f"{_W14}textFill", f"{_W14}shadow", f"{_W14}glow")
"""The settings that may set white words off."""
WHITES = ("FFFFFF", "ffffff", "white")
_BARE = (*WHITES, "auto")


def sets_off(setting: Element) -> bool:
    """Of one of the `GROUNDS`."""
    if setting.tag == _SHADING:
        return setting.get(f"{W}fill", "auto") not in _BARE or setting.get(VAL) not in ("clear", "nil")
    return setting.get(VAL) not in ("none", *WHITES, *OFF)


def is_shaded(properties: Element | None) -> bool:
    """Of a style, or of the properties of a paragraph, a cell or a table."""
    return properties is not None and any(map(sets_off, properties.iter(_SHADING)))


def is_backdrop(element: Element) -> bool:
    if element.tag == f"{W}background":
        return element.get(f"{W}color", "auto") not in _BARE or len(element) > 0
    return is_on(element.get("behindDoc")) or "z-index:-" in element.get("style", "").replace(" ", "")


def holds_backdrop(root: Element | None) -> bool:
    return root is not None and any(map(is_backdrop, root.iter()))
