"""An EPUB's table of contents and list of printed pages, from either version of the format."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from bs4 import BeautifulSoup

from app.clean_text import one_line
from app.library.flowing.archive import Archive, resolve
from app.library.flowing.manuscript import PageStart, SectionStart
from app.library.page_labels import page_label


class Target(NamedTuple):
    member: str
    anchor: str
    """Empty for the member's start."""
    mark: SectionStart | PageStart


def from_nav(archive: Archive, name: str) -> list[Target]:
    """EPUB 3."""
    targets = []
    for nav in BeautifulSoup(archive.read(name), "html.parser").find_all("nav"):
        kinds = str(nav.get("epub:type", "")).split()
        for link in nav.find_all("a", href=True):
            place, text = resolve(name, str(link["href"])), one_line(link.get_text())
            if "page-list" in kinds:
                targets.append(Target(*place, PageStart(page_label(text))))
            elif "toc" in kinds and text:
                targets.append(Target(*place, SectionStart(text, len(link.find_parents("li")))))
    return targets


def from_ncx(archive: Archive, name: str) -> list[Target]:
    """EPUB 2."""

    def located(point: Element) -> tuple[str, str]:
        content = point.find("{*}content")
        return resolve(name, "" if content is None else content.get("src", ""))

    def text(point: Element) -> str:
        return one_line(point.findtext("{*}navLabel/{*}text", ""))

    def sections(parent: Element, level: int) -> Iterator[Target]:
        for point in parent.findall("{*}navPoint"):
            yield Target(*located(point), SectionStart(text(point) or "Untitled", level))
            yield from sections(point, level + 1)

    root = archive.xml(name)
    pages = [
        Target(*located(page), PageStart(page_label(text(page)))) for page in root.findall(".//{*}pageTarget")
    ]
    return pages + [target for contents in root.findall("{*}navMap") for target in sections(contents, 1)]
