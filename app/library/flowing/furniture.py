"""Take a site's menus, sidebars, comments and banners off a page that was saved from it.

A handout has headers, asides and lists of links too, and they are its content. So nothing is taken
from a page unless it leads on to a site of its own, and nothing ever that holds its main prose.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import NamedTuple
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from app.library.flowing.elements import BLOCKS, HEADINGS, is_text, letters, names_of

_LANDMARKS = {"nav", "header", "footer", "aside"}
_NEVER_CONTENT_ROLES = {"navigation", "search", "menu", "menubar", "toolbar", "dialog", "alertdialog"}
_LANDMARK_ROLES = {"banner", "contentinfo", "complementary"}
_NEVER_CONTENT = re.compile(
    r"\b(?:comments?(?:list|form)?|commentaires|kommentare|comentarios|disqus|respond|shar(?:e|ing|edaddy)|social|related(?:posts)?|recommend\w*"
    r"|newsletter|subscri\w+|signup|login|cookies?|consent|gdpr|ads?|advert\w*|sponsor\w*|promo|teasers?"
    r"|breadcrumbs?|pagination|pager|navbox|catlinks|printfooter|skip|popular|trending|outbrain|taboola)\b"
)
_CONSENT = re.compile(r"\b(?:cookies? ?(?:banner|bar|notice|consent)|gdpr)\b")
_AT_THE_EDGE = re.compile(
    r"\b(?:\w*nav|nav(?:i|bar|igation)|\w*menu|\w*(?:side|tool|top)bar|rail|aside|\w*footer|header|masthead"
    r"|banner|widgets?|tags|meta|toc|modal|popup)\b"
)
_HOST = re.compile(r"\s*(?:https?:)?//(?:www\.)?([^/?#\s]+)", re.IGNORECASE)
# The comment that a browser leaves when it saves a page, whose links it makes absolute.
_SAVED_FROM = re.compile(r"^\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)")
_NOT_A_PAGE = re.compile(
    r"\s*(?:$|(?!https?:)[a-z]+:|.*\.(?:pdf|docx?|pptx?|xlsx?|od[tps]|zip|mp[34]|jpe?g|png)$)",
    re.IGNORECASE,
)
_SHORTEST_PROSE, _SHORTEST_NOTE = 60, 15  # characters of a paragraph, outside links
_FEWEST_LINKS_IN_MENUS, _FEWEST_LINKS_ALONE, _FEWEST_LINKS_TO_HOME = 2, 12, 30
# Shares of an element's text.
_FEW_LINKS, _SOME_LINKS, _MANY_LINKS, _ALL_BUT_LINKS = 0.05, 0.2, 0.4, 0.6
# What prose counts for where furniture surely is, where it may be, and in the page's main part.
_DOUBTED, _SUSPECTED, _VOUCHED = 0.02, 0.5, 5
_MOST_OF_THE_PROSE = 0.6


@dataclass
class _Size:
    """Of what can be seen of an element, in characters."""

    text: int = 0
    linked: int = 0
    inward: int = 0
    """In links to other pages of its own site."""
    prose: int = 0
    controls: int = 0
    """How many links and fields it has."""

    @property
    def link_share(self) -> float:
        return self.linked / max(self.text, 1)


class _Link(NamedTuple):
    tag: Tag
    host: str
    """Empty if its address is relative."""
    block: Tag
    menu: Tag | None
    """The outermost menu, banner or the like that it is in."""


def remove_furniture(soup: BeautifulSoup, is_seen: Callable[[Tag], bool]) -> None:
    page = _Page(soup, is_seen)
    for piece in list(page.furniture()):
        piece.extract()


class _Page:
    def __init__(self, soup: BeautifulSoup, is_seen: Callable[[Tag], bool]) -> None:
        self._soup, self._is_seen = soup, is_seen
        self._sizes: defaultdict[int, _Size] = defaultdict(_Size)
        self._prose: list[tuple[Tag, float]] = []
        """Each paragraph, and how much it says for being the main text."""
        self._links: list[_Link] = []
        self._anchors = {tag.get(name) for tag in soup.find_all(True) for name in ("id", "name")} | {"top"}
        self._measure(soup, soup, None, 1, linked=False)
        inward = self._inward_links()
        for link in inward:
            for tag in (link.tag, *link.tag.parents):
                self._sizes[id(tag)].inward += self._sizes[id(link.tag)].text
        self._is_site = (
            any(link.menu and link.menu.name == "nav" for link in inward)
            or sum(link.menu is not None for link in inward) >= _FEWEST_LINKS_IN_MENUS
            or sum(not self._sizes[id(link.block)].prose for link in inward) >= _FEWEST_LINKS_ALONE
        )
        self._core = self._find_core()
        self._spared = {id(tag) for tag in (self._core, *self._core.parents)}

    def furniture(self) -> Iterator[PageElement]:
        if not self._is_site:
            yield from self._pruned(self._soup, is_inside=True)
            return
        title = self._title()
        if title:
            self._spared |= {id(tag) for tag in (title, *title.parents)}
        body = self._body(title)
        yield from self._pruned(body, is_inside=body is self._core or body.name == "article")
        for kept in (body, *body.parents):
            for beside in chain(kept.previous_siblings, kept.next_siblings):
                if not isinstance(beside, Tag):
                    if _is_main(body) and len(beside.get_text().strip()) < _SHORTEST_PROSE:
                        yield beside
                elif id(beside) in self._spared or self._belongs_beside(beside, body):
                    yield from self._pruned(beside, is_inside=False)
                elif beside.name != "head":
                    yield beside

    def _measure(self, tag: Tag, block: Tag, menu: Tag | None, trust: float, *, linked: bool) -> int:
        """Gives the length of the unlinked text that runs on in the `block` around it."""
        size, own = self._sizes[id(tag)], 0
        if tag.name in BLOCKS:
            block = tag
        if _is_never_content(tag) or _is_at_the_edge(tag):
            menu = menu or tag
            trust *= _DOUBTED if _is_never_content(tag) or tag.name in _LANDMARKS else _SUSPECTED
        if _is_main(tag):
            trust *= _VOUCHED
        if tag.name == "a" and self._leads_on(address := str(tag.get("href", "")), in_menu=menu is not None):
            self._links.append(_Link(tag, _host(address), block, menu))
        if tag.name in ("button", "input", "select", "textarea", "iframe") or tag.has_attr("href"):
            size.controls += 1
            linked = True
        for child in tag.children:
            if is_text(child):
                length = len(child.strip())
                size.text += length
                size.linked += length * linked
                own += length * (not linked)
            elif isinstance(child, Tag) and self._is_seen(child):
                own += self._measure(child, block, menu, trust, linked=linked)
                inner = self._sizes[id(child)]
                size.text += inner.text
                size.linked += inner.linked
                size.prose += inner.prose * (not _is_never_content(child))
                size.controls += inner.controls
        if tag is not block:
            return own
        if own >= _SHORTEST_PROSE:
            size.prose += own
        if own:
            self._prose.append((tag, own * trust * min(own / _SHORTEST_PROSE, 1)))
        return 0

    def _leads_on(self, address: str, *, in_menu: bool) -> bool:
        """A menu's link to no place in the page is followed by a script."""
        if address.startswith("#"):
            return in_menu and unquote(address[1:]) not in self._anchors
        return not _NOT_A_PAGE.match(address)

    def _inward_links(self) -> list[_Link]:
        """Its site is where its relative links lead, where it is said to be, or where its menus agree."""
        named = (self._soup.head or self._soup).select("link[rel=canonical], base[href], [property='og:url']")
        homes = {"", *(_host(str(tag.get("href") or tag.get("content"))) for tag in named)}
        notes = self._soup.find_all(string=_SAVED_FROM)
        homes |= {_host(found[1]) for note in notes if (found := _SAVED_FROM.search(note))}
        menus = Counter(host for host, _ in {(link.host, id(link.menu)) for link in self._links if link.menu})
        homes |= {host for host, count in menus.items() if count > 1}
        homes |= {link.host for link in self._links if link.menu and link.menu.name == "nav"}
        counts = Counter(link.host for link in self._links)
        homes |= {host for host, count in counts.items() if count >= _FEWEST_LINKS_TO_HOME}
        return [link for link in self._links if link.host in homes]

    def _find_core(self) -> Tag:
        """The element that has the most prose directly in it."""
        scores: defaultdict[int, float] = defaultdict(float)
        holders: dict[int, Tag] = {}
        for paragraph, weight in self._prose:
            for share, holder in zip((2, 1), paragraph.parents, strict=False):
                scores[id(holder)] += share * weight
                holders[id(holder)] = holder
        return max(holders.values(), key=lambda holder: scores[id(holder)], default=self._soup)

    def _title(self) -> Tag | None:
        """The first top heading in the main prose, or the last before it that is not the site's name."""
        for heading in chain(self._core.find_all("h1", limit=1), self._core.find_all_previous("h1")):
            apart = takewhile(lambda tag: id(tag) not in self._spared, heading.parents)
            is_banner = any(_is_at_the_edge(tag) and self._sizes[id(tag)].inward for tag in apart)
            if self._sizes[id(heading)].text and (heading.find_parent(["article", "main"]) or not is_banner):
                return heading
        return None

    def _body(self, title: Tag | None) -> Tag:
        """What the page calls its main part, or else the least that holds its title and most of its prose."""
        around = [self._core, *self._core.parents]
        most = _MOST_OF_THE_PROSE * max(self._sizes[id(tag)].prose for tag in around)
        over_title = {id(tag) for tag in title.parents} if title else set()
        for tag in around:
            is_titled = id(tag) in over_title or (not title and tag.name == "article")
            if _is_main(tag) or (is_titled and self._sizes[id(tag)].prose >= most and not _has_a_twin(tag)):
                return tag
        return self._soup

    def _pruned(self, parent: Tag, *, is_inside: bool) -> Iterator[Tag]:
        """`is_inside` the article, a list of links or an aside may be the author's."""
        for tag in parent.find_all(True, recursive=False):
            if tag.name in ("pre", "code", "head", *HEADINGS):
                continue
            if id(tag) in self._spared:
                is_article = tag is self._core or tag.name == "article"
                yield from self._pruned(tag, is_inside=is_inside or is_article)
            elif self._is_furniture(tag, is_inside=is_inside):
                yield tag
            else:
                is_content = tag.name in ("section", "table") and self._sizes[id(tag)].prose > 0
                yield from self._pruned(tag, is_inside=is_inside or is_content)

    def _belongs_beside(self, tag: Tag, body: Tag) -> bool:
        """As a tip or the exercises may. What a site puts there leads on to more of the site."""
        size = self._sizes[id(tag)]
        if tag.name == "footer" or _is_never_content(tag):
            return False
        if _is_main(body) or _is_at_the_edge(tag):
            return size.prose > 0 and not size.controls
        return size.inward <= _FEW_LINKS * size.text

    def _is_furniture(self, tag: Tag, *, is_inside: bool) -> bool:
        size = self._sizes[id(tag)]
        if tag.name == "nav" or tag.get("role") in _NEVER_CONTENT_ROLES or _is_named(tag, _CONSENT):
            return size.controls > 0
        if not self._is_site or tag.name not in (*BLOCKS, "form"):
            return False
        if _is_never_content(tag):
            # In an article such a name may be its subject, as in "social-studies" or "related-work".
            is_label = size.text < _SHORTEST_NOTE
            return not is_inside or is_label or size.controls > (2 if size.prose else 0)
        if is_inside:
            return _is_at_the_edge(tag) and size.link_share > _MANY_LINKS
        if tag.name in ("footer", "aside") or tag.get("role") in _LANDMARK_ROLES:
            return size.controls > 0
        if _is_at_the_edge(tag) or tag.name == "form":
            return size.link_share > _SOME_LINKS
        return (
            size.inward > _ALL_BUT_LINKS * size.text
            and size.controls > 2
            and tag.name not in ("p", "li", "table")
        )


def _host(address: str) -> str:
    return found[1].lower() if (found := _HOST.match(address)) else ""


def _has_a_twin(tag: Tag) -> bool:
    """Then it is one of several sections."""
    beside = chain(tag.find_previous_siblings(tag.name), tag.find_next_siblings(tag.name))
    return any(each.get("class") == tag.get("class") and each.find(list(HEADINGS)) for each in beside)


def _is_main(tag: Tag) -> bool:
    return tag.name == "main" or tag.get("role") == "main"


def _is_never_content(tag: Tag) -> bool:
    return tag.get("role") in _NEVER_CONTENT_ROLES or _is_named(tag, _NEVER_CONTENT)


def _is_at_the_edge(tag: Tag) -> bool:
    return tag.name in _LANDMARKS or tag.get("role") in _LANDMARK_ROLES or _is_named(tag, _AT_THE_EDGE)


def _is_named(tag: Tag, names: re.Pattern[str]) -> bool:
    """A section's id is often made from its heading, as "related-rates" is, and then says nothing."""
    if tag.name in ("html", "body", "main", "article") or not names.search(names_of(tag)):
        return False
    if names.search(names_of(tag, with_id=False)):
        return True
    heading = tag.find(list(HEADINGS))
    return not (heading and letters(heading.get_text()).startswith(letters(str(tag["id"]))))
