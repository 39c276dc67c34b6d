"""Open what a page's reader would see after a click, or once its scripts had run. None is run here."""

import re
from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

from app.library.flowing import elements
from app.library.flowing.elements import HEADINGS, is_text, names_of
from app.library.flowing.styles import Styles, is_hidden

_CONTROLS = "button, label, [role=button], [role=tab], [aria-expanded], [onclick]"
_POINTERS = {"aria-controls", "data-target", "data-bs-target", "data-tab", "data-tabs-target"}
_TOGGLES = re.compile("toggle$|expanded$")
_QUOTED_NAME = re.compile(r"""["']#?([\w-]+)["']""")
_SELECTED = re.compile(r"""(?:ClassName\(["']|(?:\$|jQuery|All)\(["'][^"'\n]{0,80}\.)([\w-]+)["']""")
_PANEL = re.compile(
    r"\b(?:accordion|faq|collapse|collapsible|spoiler|tab(?:bed|s)? ?(?:pane|panel|content|block))\b"
)
_OVERLAY = re.compile(r"\b(?:modal|dialog|alertdialog|popup|overlay|dropdown|menu|tooltip|lightbox)\b")
_LEAST_SEEN = 0.1


def open_panels(soup: BeautifulSoup, styles: Styles) -> list[Tag]:
    """Accordions, tabs and answers behind a button. Gives the controls that name them."""
    tags = soup.find_all(True)
    controls = {name: control for control in reversed(tags) for name in _targets(control)}
    scripts = (tag.get_text() for tag in tags if tag.name == "script")
    clicked = {name for script in scripts if "click" in script for name in _SELECTED.findall(script)}
    naming = []
    for tag in (tag for tag in tags if tag.name in elements.BLOCKS or tag.name == "span"):
        named = controls.get(str(tag.get("id")))
        is_tab = tag.get("role") == "tabpanel" or (named is not None and _is_tab(named))
        if not (is_tab or named or is_hidden(tag, styles.of(tag))):
            continue
        if _OVERLAY.search(f"{names_of(tag)} {tag.get('role')}"):
            continue
        control = named or _control_before(tag, clicked)
        if control or is_tab or tag.get("hidden") == "until-found" or _PANEL.search(names_of(tag)):
            styles.show(tag)
            naming += [control] if control else []
        if is_tab and named and not any(parent is named for parent in (tag, *tag.parents)):
            # The tabs stand in a row, and each says what its own panel is about.
            tag.insert(0, label := soup.new_tag("p"))
            label.extend(list(named.children))
    return naming


def show_page(soup: BeautifulSoup, styles: Styles) -> None:
    """A page that is all but blank is waiting for a script, to show it whole or a slide at a time."""
    if not (soup.find("script") or soup.find(onload=True)):
        for tag in soup.find_all(["html", "body"]):
            styles.show(tag)
        return
    while True:
        hidden: list[Tag] = []
        seen = _seen_length(soup, styles, hidden)
        largest = max(hidden, key=_length, default=None)
        alike = [tag for tag in hidden if largest and (tag is largest or _are_alike(tag, largest))]
        if seen >= _LEAST_SEEN * sum(map(_length, alike)):
            return
        for tag in alike:
            styles.show(tag)


def _targets(control: Tag) -> Iterator[str]:
    """A plain link within the page names no panel, unless it is in a row of tabs."""
    for name in _POINTERS & control.attrs.keys():
        yield from (each.lstrip("#") for each in str(control[name]).split())
    address = str(control.get("href", ""))
    yield from _QUOTED_NAME.findall(f"{control.get('onclick', '')} {address}")
    if address.startswith("#") and (any(map(_TOGGLES.search, control.attrs)) or _is_tab(control)):
        yield address[1:]


def _is_tab(control: Tag) -> bool:
    said = (control.get(name) for name in ("role", "data-toggle", "data-bs-toggle"))
    near = " ".join(names_of(tag) for tag in (control, *control.find_parents(limit=2)))
    return "tab" in said or re.search(r"\btab(?:s|links?)?\b(?! (?:pane|content))", near) is not None


def _control_before(panel: Tag, clicked: set[str]) -> Tag | None:
    """`clicked` are the classes that are looked up by scripts that wait for a click."""
    before = panel.find_previous_sibling()
    if before is None or before.css.match(_CONTROLS) or clicked & {*before.get_attribute_list("class")}:
        return before
    return before.select_one(_CONTROLS) if before.name in HEADINGS else None


def _seen_length(tag: Tag, styles: Styles, hidden: list[Tag]) -> int:
    length = 0
    for child in tag.children:
        if is_text(child):
            length += len(child.strip())
        elif isinstance(child, Tag) and not elements.is_unseen(child, {"display": "block"}):
            if is_hidden(child, styles.of(child)):
                hidden.append(child)
            else:
                length += _seen_length(child, styles, hidden)
    return length


def _length(tag: Tag) -> int:
    return len(tag.get_text(strip=True))


def _are_alike(one: Tag, other: Tag) -> bool:
    return one.parent is other.parent and one.has_attr("class") and one.get("class") == other.get("class")
