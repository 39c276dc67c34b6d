"""Read a saved web page as its reader saw it, without its site's furniture."""

from bs4 import BeautifulSoup, Tag

from app.clean_text import one_line
from app.library.flowing import elements
from app.library.flowing.counters import write_generated_content
from app.library.flowing.drawn_math import restore_formulas
from app.library.flowing.furniture import remove_furniture
from app.library.flowing.illustrations import Illustrate
from app.library.flowing.manuscript import Manuscript, SectionStart, opening_title
from app.library.flowing.markup import Surroundings, parse, read_page
from app.library.flowing.panels import open_panels, show_page
from app.library.flowing.signposts import remove_signposts
from app.library.flowing.styles import Styles
from app.library.flowing.word_html import mend_word_html

_FEWEST_PRINTED_PAGES = 3
_ICON_PIXELS = 16
_LONGEST_PLEA = 300  # characters
_TABLE_PARTS = {"table": "table", "grid": "table", "row": "tr", "cell": "td", "gridcell": "td"}
_TABLE_PARTS |= {"columnheader": "th", "rowheader": "th"}


def read_web_page(markup: str, illustrate: Illustrate) -> Manuscript:
    soup = parse(markup)
    title = soup.title and one_line(soup.title.get_text())
    _settle_noscript(soup)
    styles = Styles(soup)
    mend_word_html(soup, styles)
    naming = as_seen(soup, styles)
    _settle_buttons(soup, naming)
    show_page(soup, styles)
    remove_furniture(soup, lambda tag: not elements.is_unseen(tag, styles.of(tag)))
    is_paged = sum(map(elements.is_page_break, soup.find_all(True))) >= _FEWEST_PRINTED_PAGES
    mark_absent_pictures(soup)
    pieces = read_page(soup, Surroundings(illustrate, page_breaks=is_paged), styles)
    # Converters write the title as a top heading, beside the chapters.
    if soup.find("h1", class_="title") and pieces[:1] == [SectionStart(title or "", 1)]:
        del pieces[0]
    return Manuscript(pieces, title or opening_title(pieces))


def mark_absent_pictures(soup: BeautifulSoup) -> None:
    """Those that are not in the file and that nothing describes. An ornament's description is empty."""
    for picture in soup.find_all("img", alt=False, src=True):
        pixels = min(elements.number_of(picture, side, _ICON_PIXELS + 1) for side in ("width", "height"))
        if (
            pixels > _ICON_PIXELS
            and not str(picture["src"]).startswith("data:")
            and not picture.find_parent("a")
        ):
            picture.name, picture["data-unread"] = "span", "a picture"  # Its styles may hide it.


def as_seen(soup: BeautifulSoup, styles: Styles) -> list[Tag]:
    """Write into a page, or a chapter of an EPUB, what its styles and scripts would show.

    Gives the controls that name its panels.
    """
    for part in soup.find_all(["div", "span"], role=list(_TABLE_PARTS)):
        part.name = _TABLE_PARTS[str(part["role"])]
    restore_formulas(soup)
    remove_signposts(soup)
    naming = open_panels(soup, styles)
    write_generated_content(soup, styles)
    return naming


def _settle_noscript(soup: BeautifulSoup) -> None:
    """It is mostly a plea to switch scripts on. A page that they would fill may have all its text there."""
    lengths = [(tag, len(tag.get_text(strip=True))) for tag in soup.find_all("noscript")]
    whole = len(soup.get_text(strip=True)) if lengths else 0
    for tag, length in lengths:
        if length < max(_LONGEST_PLEA, whole / 2):
            tag.extract()


def _settle_buttons(soup: BeautifulSoup, naming: list[Tag]) -> None:
    """A button is text if it names a panel, is in a heading or a sentence, or is a question's choice."""
    kept = set(map(id, naming))
    for button in soup.find_all("button"):
        beside = [each for each in (button.previous_sibling, button.next_sibling) if each]
        is_choice = any(
            tag and tag.name == "button"
            for tag in (button.find_previous_sibling(), button.find_next_sibling())
        )
        in_sentence = any(elements.is_text(each) and each.strip() for each in beside)
        if is_choice:
            button.insert_after(" ")
        elif not (
            id(button) in kept or in_sentence or button.find_parent([*elements.HEADINGS, "th", "li", "dt"])
        ):
            button.clear()
