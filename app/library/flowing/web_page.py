"""Read a saved web page, without its site's menus."""

from app.clean_text import one_line
from app.library.flowing.illustrations import Illustrate
from app.library.flowing.manuscript import Manuscript, titled
from app.library.flowing.markup import Surroundings, parse, read_page

_FURNITURE = "nav, button, noscript, [role=navigation], [role=banner], [role=contentinfo], [role=search]"


def read_web_page(markup: str, illustrate: Illustrate) -> Manuscript:
    soup = parse(markup)
    for furniture in soup.select(_FURNITURE):
        furniture.extract()
    mains = soup.select("main, [role=main]")
    pieces = read_page(soup, Surroundings(illustrate=illustrate), mains[0] if len(mains) == 1 else None)
    return titled(pieces, (soup.title and one_line(soup.title.get_text())) or None)
